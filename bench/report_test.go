package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestVerdictNamesEveryMiss(t *testing.T) {
	goals := workload{target: 6, maxP99OverP50: 3, maxMemoryMB: 150}
	good := result{workload: goals, load: load{perSecond: 6000, p50: time.Second, p99: 3 * time.Second}, peakMemoryMB: 149}
	bad := result{workload: goals, load: load{perSecond: 4500, p50: time.Second, p99: 4 * time.Second}, peakMemoryMB: 150}

	require.Equal(t, "met", good.verdict(1000))
	require.Empty(t, good.verdict(0), "a target is not met until its yardstick is measured")
	require.Equal(t, "rate 25.0% short, p99/p50 over 3, memory over 150 MB", bad.verdict(1000))
}

func TestYardsticksKeepTheirBestRun(t *testing.T) {
	best := rates{}
	require.NoError(t, best.keepBest("textbook hot 1200\nvendure hot 22.5\n"))
	require.NoError(t, best.keepBest("textbook hot 1300\nvendure hot 5.0\n"))
	require.Equal(t, rates{"textbook hot": 1300, "vendure hot": 22.5}, best)
	require.Error(t, best.keepBest("textbook hot \n"), "pgbench failed")
}
