package main

var catalogueWorkloads []workload
