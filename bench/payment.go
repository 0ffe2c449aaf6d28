package main

var paymentWorkloads []workload
