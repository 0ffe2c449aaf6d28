package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"syscall"
	"time"
)

const (
	readyTimeout  = time.Minute
	readyInterval = 20 * time.Millisecond
	drainTimeout  = time.Minute
	logTailBytes  = 4000
)

// usage is what a process took over its whole life.
type usage struct {
	cpu          time.Duration
	peakMemoryMB float64
}

func usageOf(r *syscall.Rusage) usage {
	peakBytes := float64(r.Maxrss)
	if runtime.GOOS != "darwin" {
		peakBytes *= 1024
	}
	return usage{cpu: time.Duration(r.Utime.Nano() + r.Stime.Nano()), peakMemoryMB: peakBytes / 1e6}
}

// whileServing starts the server, does the work once it is ready, and stops it. An error carries the end of its log.
func (s *shop) whileServing(ctx context.Context, work func() error) (usage, error) {
	logFile, err := os.CreateTemp("", "oncecart-bench-*.log")
	if err != nil {
		return usage{}, err
	}
	defer os.Remove(logFile.Name())
	defer logFile.Close()

	serving, stop := context.WithCancel(ctx)
	defer stop()
	server := s.command(serving, "serve")
	server.Stdout, server.Stderr = logFile, logFile
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) }
	server.WaitDelay = drainTimeout
	if err := server.Start(); err != nil {
		return usage{}, err
	}
	exited := make(chan error, 1)
	go func() {
		exited <- server.Wait()
		stop()
	}()

	if err = s.waitUntilReady(serving); err == nil {
		err = work()
	}
	stop()
	if exit := <-exited; exit != nil && !errors.Is(exit, context.Canceled) {
		err = errors.Join(err, fmt.Errorf("server: %w", exit))
	}
	if err != nil {
		output, _ := os.ReadFile(logFile.Name())
		return usage{}, fmt.Errorf("%w\nThe server's log ends:\n%s", err, output[max(0, len(output)-logTailBytes):])
	}
	return usageOf(server.ProcessState.SysUsage().(*syscall.Rusage)), nil
}

func (s *shop) waitUntilReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	probe, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.addr+"/readyz", nil)
	if err != nil {
		return err
	}
	probe.Close = true
	for ctx.Err() == nil {
		if response, err := http.DefaultClient.Do(probe); err == nil {
			_ = response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return nil
			}
		}
		time.Sleep(readyInterval)
	}
	return errors.New("the server never became ready")
}
