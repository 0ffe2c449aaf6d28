package main

import (
	"io/fs"
	"testing"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/require"
)

func TestEveryGuardCanStillBeTakenOut(t *testing.T) {
	promises := []promise{stockIsLinearizable, remarksLinearizable, natsHasEveryEvent, frozenServerLetsGo, frozenRedisIsSkipped}
	files, err := fs.Glob(checks, "checks/*.sql")
	require.NoError(t, err)
	for _, file := range files {
		promised, _, err := readCheck(file)
		require.NoError(t, err)
		promises = append(promises, promised)
	}
	for _, g := range guards {
		_, err := g.remove("..")
		require.NoError(t, err)
		require.Contains(t, promises, g.breaks)
	}
}

func TestTheSeedDecidesThePlan(t *testing.T) {
	plan := planFaults(7, 200, faultKinds)
	require.Len(t, plan, 200)
	require.Equal(t, plan, planFaults(7, 200, faultKinds))
	require.NotEqual(t, plan, planFaults(8, 200, faultKinds))

	var first []*faultKind
	for _, planned := range plan[:len(faultKinds)] {
		first = append(first, planned.faultKind)
	}
	require.ElementsMatch(t, faultKinds, first)
}

func TestLinearizability(t *testing.T) {
	during := func(call, end int64, s step) porcupine.Operation {
		return porcupine.Operation{Input: s, Call: call, Return: end}
	}
	sold, refused := changed(-1, true), changed(-1, false)
	edited := func(text string, accepted bool) step { return swapped(1, register{2, text}, accepted) }
	for name, test := range map[string]struct {
		operations []porcupine.Operation
		want       porcupine.CheckResult
	}{
		"the later of two racers wins":  {[]porcupine.Operation{during(1, 4, refused), during(2, 3, sold)}, porcupine.Ok},
		"the last unit is sold twice":   {[]porcupine.Operation{during(1, 4, sold), during(2, 3, sold)}, porcupine.Illegal},
		"a refusal with stock left":     {[]porcupine.Operation{during(1, 2, refused), during(3, 4, sold)}, porcupine.Illegal},
		"a stale read":                  {[]porcupine.Operation{during(1, 2, sold), during(3, 4, saw(register{number: 1}))}, porcupine.Illegal},
		"one of two edits wins":         {[]porcupine.Operation{during(1, 4, edited("a", false)), during(2, 3, edited("b", true))}, porcupine.Ok},
		"two edits of one version win":  {[]porcupine.Operation{during(1, 4, edited("a", true)), during(2, 3, edited("b", true))}, porcupine.Illegal},
		"a conflict with no other edit": {[]porcupine.Operation{during(1, 2, edited("a", false))}, porcupine.Illegal},
	} {
		history := timeline{initial: register{number: 1}, operations: test.operations}
		require.Equal(t, test.want, history.check(), name)
	}
}

func TestARunWithoutAGuardMustBreakThatGuardsPromise(t *testing.T) {
	without, found := &guard{breaks: auditPasses}, new(findings)
	found.expect(true, auditPasses, "")
	require.NoError(t, found.judge(nil))
	require.Error(t, found.judge(without))

	found.expect(false, repeatsAgree, "")
	require.Error(t, found.judge(nil))
	require.Error(t, found.judge(without))

	found.expect(false, auditPasses, "")
	require.NoError(t, found.judge(without))
}
