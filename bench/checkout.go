package main

var checkoutWorkloads []workload
