package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSurveysAreComparedWorstFirst(t *testing.T) {
	timed := func(operations, bulk string) survey {
		s := survey{}
		s.read(operations, 2)
		s.read(bulk, 12)
		return s
	}
	tenth := timed("BenchmarkOperations/cart-2 \t15\t 1.000 median-ms\nBenchmarkOperations/orders:email \t15\t 2.000 median-ms\n",
		"BenchmarkBulk/audit-2 \t1\t 50 median-ms\nBenchmarkBulk/oncecart:export-orders-2 \t1\t 100 median-ms\n")
	full := timed("BenchmarkOperations/cart-2 \t15\t 1.100 median-ms\nBenchmarkOperations/orders:email \t15\t 5.000 median-ms\n",
		"BenchmarkBulk/oncecart:export-orders-2 \t1\t 1000 median-ms\n")

	table, over := compare(tenth, tenth, full)

	require.Equal(t, 2, over)
	require.Equal(t, strings.Fields(`operation small ms tenth ms full ms full/tenth allowed verdict
		audit                  50.00  50.00  0.00    +Inf  12 NOT TIMED
		orders:email           2.00   2.00   5.00    2.50  2  OVER
		oncecart:export-orders 100.00 100.00 1000.00 10.00 12
		cart                   1.00   1.00   1.10    1.10  2`), strings.Fields(table))
}
