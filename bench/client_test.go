package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestClientChecksEveryAnswerOnOneConnection(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Variables struct {
				Status int
				Text   string
			}
		}
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.WriteHeader(body.Variables.Status)
		_, _ = fmt.Fprintf(w, `{"text":%q,"auth":%q}`, body.Variables.Text, r.Header.Get("Authorization"))
	}))
	defer server.Close()
	c, err := dial(t.Context(), server.Listener.Addr().String(), "", time.Now().Add(time.Minute))
	require.NoError(t, err)
	defer c.conn.Close()
	echo := newRequest(`{ echo(share: "100%") }`, `{"status":%d,"text":"%s"}`, `"text":"right`)

	chunked := strings.Repeat("right", 5000)
	for _, text := range []string{"right", chunked, "right again"} {
		answer, err := c.send(echo, "secret", http.StatusOK, text)
		require.NoError(t, err)
		require.Equal(t, text, stringField(answer, "text"))
		require.Equal(t, "Bearer secret", stringField(answer, "auth"))
	}
	_, err = c.send(echo, "", http.StatusOK, "wrong")
	require.EqualError(t, err, `the answer lacks "text":"right: {"text":"wrong","auth":""}`)
	_, err = c.send(echo, "", http.StatusServiceUnavailable, "right")
	require.ErrorContains(t, err, "status 503")
}
