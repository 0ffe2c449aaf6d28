package telemetry

import (
	"regexp"
	"strings"
)

// The shop logs ids and never what people typed, but the errors of libraries and servers quote what they were given.
var scrubs = []struct {
	pattern *regexp.Regexp
	with    string
}{
	// PostgreSQL's messages of these classes quote data: bad values, syntax errors, RAISE and internal errors.
	// The others quote only names. An error's detail, which can hold a whole row, is not part of pgx's text.
	{regexp.MustCompile(`(?s)((?:ERROR|FATAL): [^":]*)[":].*( \(SQLSTATE (?:22...|42601|P0...|XX...)\))`), "$1 ?$2"},
	// pgx, database/sql and strconv.
	{regexp.MustCompile(`(?s)(unable to encode|cannot encode|cannot parse|converting driver\.Value type \S+|strconv\.\w+: parsing) .*`), "$1 ?"},
	// A URL's user, path and query can each be a secret.
	{regexp.MustCompile(`(\w+://)(?:[^\s"/]*@)?([^\s"/?#]*)[^\s"]*`), "$1$2"},
	{regexp.MustCompile(`[^\s<>@=]+@[\pL\d-][\pL\d.-]*\.\pL{2,}([^\w./@-]|\.?$|\. )`), "[email]$1"},
	{regexp.MustCompile(`\b(?:eyJ[\w-]+\.[\w.-]+|(?:oncecart_staff|whsec|[sr]k_(?:live|test)|pi_\w+_secret)_[\w+/=*]+|Bearer \S+)`), "[secret]"},
}

// Scrub removes quoted data, emails and credentials from an error's text.
func Scrub(text string) string {
	for _, scrub := range scrubs {
		text = scrub.pattern.ReplaceAllString(text, scrub.with)
	}
	return text
}

// maxSQLBytes bounds the work and the line for a statement with a thousand rows written into it.
const maxSQLBytes = 4096

var (
	// Comments and names are matched so that what is inside them is not taken for the start of a literal.
	// A string that the cut left open runs to the end.
	sqlToken = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(?:\*/|$)|"[^"]*"|\$\d+|\$\w*\$.*` +
		`|[eE]'(?:[^'\\]|\\.?|'')*'?|(?:'[^']*'?)+|[\pL_][\w$]*|\d[\w.]*`)
	sqlValues = regexp.MustCompile(`-?\?(?:, ?-?\?)*`)
)

// RedactSQL is a statement on one line, with "?" for each literal or list of them. Bun writes its arguments into
// the text, so no statement may be shown without it.
func RedactSQL(sql string) string {
	cut := ""
	if len(sql) > maxSQLBytes {
		sql, cut = strings.ToValidUTF8(sql[:maxSQLBytes], ""), " ..."
	}
	sql = sqlToken.ReplaceAllStringFunc(sql, func(token string) string {
		switch first := token[0]; {
		case first == '-', first == '/':
			return " "
		case first == '"':
			return token
		case '0' <= first && first <= '9', strings.Contains(token, "'"), token == "TRUE", token == "FALSE", first == '$' && strings.Count(token, "$") > 1:
			return "?"
		default:
			return token
		}
	})
	return sqlValues.ReplaceAllString(strings.Join(strings.Fields(sql), " "), "?") + cut
}
