package main

var overloadWorkloads []workload
