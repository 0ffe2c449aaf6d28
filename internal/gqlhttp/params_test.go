package gqlhttp

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzVariablesAreDecodedAsByTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		`{}`, `null`, `[]`, `"text"`, `{"a":[1,-2.50,1e400,true,null,{"b":"\u00e9\ud83d\ude00\n"}],"a2":[]}`,
		`{"lone":"\ud83d"}`, `{"a":01}`, `{"a":tru}`, `{"a":1,}`, `{"a":"` + "\xe9" + `"}`, `{"a":`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, variables []byte) {
		body := append(append([]byte(`{"query":"{a}","variables":`), variables...), '}')
		var want struct{ Variables map[string]any }
		standard := json.NewDecoder(bytes.NewReader(body))
		standard.UseNumber()
		params, problem := paramsFromJSON(body)
		switch err := standard.Decode(&want); {
		case err != nil || !utf8.Valid(body):
			require.NotNil(t, problem)
		case json.Valid(variables):
			require.Nil(t, problem)
			require.Equal(t, want.Variables, params.Variables)
		}
	})
}
