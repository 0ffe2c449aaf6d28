package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// report lays out the results, and every yardstick that was measured. A ratio to any other is left blank.
func report(results []result, yardsticks rates) string {
	rows := []string{"", "workload\tper s\tyardstick\tper s\tratio\ttarget\tp50 ms\tp99 ms\tp99/p50\tpeak MB\tverdict"}
	for _, r := range results {
		yardstickRate, ratio := "", ""
		rate := cmp.Or(r.ownYardstick, yardsticks[r.yardstick])
		if rate > 0 {
			yardstickRate, ratio = fmt.Sprintf("%.0f", rate), fmt.Sprintf("%.2f", r.perSecond/rate)
		}
		rows = append(rows, fmt.Sprintf("%s\t%.0f\t%s\t%s\t%s\t%.3g\t%.1f\t%.1f\t%.2f\t%.0f\t%s",
			r.name, r.perSecond, r.yardstick, yardstickRate, ratio, r.target,
			r.p50.Seconds()*1000, r.p99.Seconds()*1000, r.p99OverP50(), r.peakMemoryMB, r.verdict(rate)))
	}
	if len(yardsticks) > 0 {
		rows = append(rows, "", "yardstick\tper s, best run")
	}
	for _, name := range slices.Sorted(maps.Keys(yardsticks)) {
		rows = append(rows, fmt.Sprintf("%s\t%.0f", name, yardsticks[name]))
	}
	return table(rows)
}

func (l load) p99OverP50() float64 { return float64(l.p99) / float64(l.p50) }

func (r result) verdict(yardstickRate float64) string {
	misses := slices.Clone(r.misses)
	if wanted := r.target * yardstickRate; r.perSecond < wanted {
		misses = append(misses, fmt.Sprintf("rate %.1f%% short", 100*(1-r.perSecond/wanted)))
	}
	if r.maxP99OverP50 > 0 && r.p99OverP50() > r.maxP99OverP50 {
		misses = append(misses, fmt.Sprintf("p99/p50 over %g", r.maxP99OverP50))
	}
	if r.maxMemoryMB > 0 && r.peakMemoryMB >= r.maxMemoryMB {
		misses = append(misses, fmt.Sprintf("memory over %g MB", r.maxMemoryMB))
	}
	if len(misses) == 0 && yardstickRate > 0 {
		return "met"
	}
	return strings.Join(misses, ", ")
}

// table aligns rows whose cells are separated by tabs.
func table(rows []string) string {
	var text strings.Builder
	aligner := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprint(aligner, strings.Join(rows, "\n"), "\n\n") // A strings.Builder never fails.
	_ = aligner.Flush()
	return text.String()
}
