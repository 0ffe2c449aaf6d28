package e2e

import "syscall"

// runSweep starts a sweep now, without waiting for its interval. Any of the shop's servers may take it.
func (s *shop) runSweep(name string) {
	s.exec(`INSERT INTO river_job (kind, args, queue, max_attempts) VALUES ('sweep', $1, 'sweeps', 1)`, obj{"name": name})
}

// awaitFirstSweeps waits for the runs that follow a server's start by some seconds, which would otherwise fall in mid-test.
func (s *shop) awaitFirstSweeps(names ...string) {
	s.t.Helper()
	for _, name := range names {
		eventually(s.t, name+" has run", func() bool { return s.count("river_job WHERE args->>'name' = $1 AND state = 'completed'", name) > 0 })
	}
}

// restartSweeps has every sweep run, as each does when a server becomes the leader.
func (s *shop) restartSweeps(env ...string) {
	s.server.stop(syscall.SIGTERM)
	s.use(s.start(env...))
}
