package localdb

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"oncecart/internal/wait"
)

const (
	// A server that dies maxRestarts times in a row, each within steadyAfter of starting, is given up on.
	// The pause grows by restartPauseStep each time, so that takes over ten minutes: time to free a full disk.
	maxRestarts      = 120
	restartPauseStep = 100 * time.Millisecond
	steadyAfter      = time.Minute

	logTailBytes = 2000
)

//go:embed watchdog.sh
var watchdog string

// A server is a program that is kept running.
type server struct {
	name    string
	url     string
	argv    []string
	input   string
	account account
	// filesDir is passed, locked, as descriptor 3. Every process of the server inherits the lock, so a launch waits
	// for whatever a crash or a killed parent left running.
	filesDir string
	ping     func(context.Context) error

	log     *os.File
	cancel  context.CancelFunc
	stopped chan error
}

// start returns when the server answers. A server that cannot start the first time is not retried.
func (s *server) start(ctx context.Context, logDir string) (err error) {
	logPath := filepath.Join(logDir, s.name+".log")
	if s.log, err = os.OpenFile(logPath, os.O_CREATE|os.O_TRUNC|os.O_WRONLY|os.O_APPEND, 0o600); err != nil {
		return err
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	s.cancel, s.stopped = cancel, make(chan error, 1)

	starting, endStart := context.WithCancelCause(ctx)
	defer endStart(nil)
	go func() { s.stopped <- s.supervise(life, starting, endStart) }()
	if err := poll(starting, s.ping); err != nil {
		_ = s.stop() // It can only repeat why the start failed.
		output, _ := os.ReadFile(logPath)
		return fmt.Errorf("start %s: %w\n%s", s.name, err, output[max(0, len(output)-logTailBytes):])
	}
	return nil
}

func (s *server) stop() error {
	s.cancel()
	return errors.Join(<-s.stopped, s.log.Close())
}

// supervise runs the server again and again until life ends. An exit while starting is reported to failStart instead.
func (s *server) supervise(life, starting context.Context, failStart context.CancelCauseFunc) error {
	var err error
	for restarts := 0; restarts <= maxRestarts; restarts++ {
		if !wait.For(life, time.Duration(restarts)*restartPauseStep, nil) {
			return nil
		}
		launched := time.Now()
		err = s.run(life)
		if life.Err() != nil {
			return nil
		}
		if starting.Err() == nil {
			failStart(err)
			return err
		}
		slog.Warn("private server stopped; restarting it", "server", s.name, "error", err, "log", s.log.Name())
		if time.Since(launched) > steadyAfter {
			restarts = 0
		}
	}
	slog.Error("private server keeps stopping; giving up", "server", s.name, "log", s.log.Name())
	return fmt.Errorf("%s kept stopping: %w", s.name, err)
}

// run runs the server once, until it exits or life ends, and says why it ended.
func (s *server) run(life context.Context) error {
	var files *os.File
	err := poll(life, func(context.Context) (err error) {
		files, err = lockDir(s.filesDir)
		return err
	})
	if err != nil {
		return err
	}
	defer files.Close()
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	defer watched.Close()
	defer lifeline.Close()

	// The script goes by the environment to keep the process list readable.
	cmd := s.account.command(life, "/bin/sh", append([]string{"-c", `eval "$WATCHDOG"`, "oncecart-watchdog"}, s.argv...)...)
	cmd.Env = append(cmd.Env, "WATCHDOG="+watchdog)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(s.input), s.log, s.log
	cmd.ExtraFiles = []*os.File{files, watched}
	cmd.Cancel = lifeline.Close
	if err := cmd.Run(); err != nil {
		return err
	}
	return errors.New("it was shut down")
}
