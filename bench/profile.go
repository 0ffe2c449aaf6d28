package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// A profile says where a workload's time went.
type profile struct {
	db                  *pgx.Conn
	postgres, generator time.Duration // CPU time at the start
	wal, stored         int64         // bytes at the start
}

func startProfile(ctx context.Context, db *pgx.Conn) (*profile, error) {
	// In a schema of its own, where the shop's migrations cannot meet it.
	_, err := db.Exec(ctx, `
		CREATE SCHEMA IF NOT EXISTS bench;
		CREATE EXTENSION IF NOT EXISTS pg_stat_statements SCHEMA bench;
		SELECT bench.pg_stat_statements_reset()`)
	p := &profile{db: db, postgres: postgresCPU(db), generator: ownCPU()}
	if err == nil {
		err = db.QueryRow(ctx, bytesSoFar).Scan(&p.wal, &p.stored)
	}
	return p, err
}

const bytesSoFar = `SELECT (pg_current_wal_lsn() - '0/0')::bigint, pg_database_size(current_database())`

func (p *profile) print(ctx context.Context, server usage, operations int) error {
	cpu := []string{"", "process\tCPU s\tCPU µs per operation"}
	addProcess := func(name string, spent time.Duration) {
		if spent > 0 {
			cpu = append(cpu, fmt.Sprintf("%s\t%.2f\t%.1f", name, spent.Seconds(), spent.Seconds()*1e6/float64(operations)))
		}
	}
	addProcess("server", server.cpu)
	addProcess("PostgreSQL", postgresCPU(p.db)-p.postgres)
	addProcess("generator", ownCPU()-p.generator)
	var wal, stored int64
	if err := p.db.QueryRow(ctx, bytesSoFar).Scan(&wal, &stored); err != nil {
		return err
	}
	cpu = append(cpu, "", "bytes per operation\tWAL\tstored", fmt.Sprintf("\t%d\t%d", (wal-p.wal)/int64(operations), (stored-p.stored)/int64(operations)))

	rows, _ := p.db.Query(ctx, `
		SELECT concat_ws(E'\t', round(total_exec_time::numeric * 1000 / $1, 1), calls, round(rows::numeric / calls, 1),
			round(wal_bytes / $1), left(btrim(regexp_replace(query, '\s+', ' ', 'g')), 110))
		FROM bench.pg_stat_statements WHERE calls > 0 AND query NOT LIKE '%pg_stat_statements%'
		ORDER BY total_exec_time DESC LIMIT 12`, operations)
	statements, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	fmt.Print(table(append(append(cpu, "", "µs per operation\tcalls\trows per call\tWAL bytes per operation\tstatement"), statements...)))
	return nil
}

func ownCPU() time.Duration {
	var own syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &own) // Fails only on a bad argument.
	return usageOf(&own).cpu
}

// postgresCPU sums the CPU time of all of db's server's processes, past and present. It is zero without Linux's /proc.
func postgresCPU(db *pgx.Conn) (total time.Duration) {
	postmaster, _ := readProcess(fmt.Sprint("/proc/", db.PgConn().PID()))
	if postmaster == "" {
		return 0
	}
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range processes {
		if parent, cpu := readProcess(dir); parent == postmaster || filepath.Base(dir) == postmaster {
			total += cpu
		}
	}
	return total
}

// readProcess returns a process's parent, and the CPU time of the process and its ended children. See proc_pid_stat(5).
func readProcess(dir string) (parentPID string, cpu time.Duration) {
	const tick = 10 * time.Millisecond
	stat, _ := os.ReadFile(filepath.Join(dir, "stat")) // The process may have just ended.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 15 {
		return "", 0
	}
	for _, field := range fields[11:15] {
		ticks, _ := strconv.Atoi(field)
		cpu += time.Duration(ticks) * tick
	}
	return fields[1], cpu
}
