package main

var eventWorkloads []workload
