package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// manual is the text of the README and of each page, by path.
func manual(t *testing.T) map[string]string {
	paths, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, "../README.md") {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		pages[path] = string(text)
	}
	return pages
}

func fenced(text, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// An example may name an object that this shop lacks, so a refusal by the shop's state counts as running.
func TestGraphQLExamplesInTheDocsRun(t *testing.T) {
	s := newShop(t, "ONCECART_DEMO=true")
	variant, ran := s.variant("5", 1000), 0
	for path, text := range manual(t) {
		for _, example := range fenced(text, "graphql") {
			document, errs := gqlparser.LoadQueryWithRules(schema(), example, nil)
			if !assert.Empty(t, errs, "%s:\n%s", path, example) {
				continue
			}
			for _, operation := range document.Operations {
				if operation.Operation == ast.Subscription {
					continue
				}
				caller := s.customer()
				known := obj{"variantId": variant, "orderId": caller.buy(variant, 1), "cartId": caller.cart(line(variant, 1))}
				result := caller.operation(example, operation, known)
				if result.code() == "FORBIDDEN" {
					result = s.staff.operation(example, operation, known)
				}
				assert.False(t, result.body.Get("errors").Exists() || result.code() == "INVALID_INPUT", "%s:\n%s\n%s", path, example, result.body.Raw)
				ran++
			}
		}
	}
	require.Greater(t, ran, 15)
}

// operation runs one of a document's operations, and makes up the required variables that are not known.
func (c client) operation(document string, operation *ast.OperationDefinition, known obj) answer {
	variables := obj{}
	for _, variable := range operation.VariableDefinitions {
		if value, ok := known[variable.Variable]; ok {
			variables[variable.Variable] = value
		} else if variable.Type.NonNull {
			variables[variable.Variable] = obj{"String": unique(), "ID": "none_1", "Int": 1, "Decimal": "1"}[variable.Type.Name()]
		}
	}
	body, err := json.Marshal(obj{"query": document, "operationName": operation.Name, "variables": variables})
	require.NoError(c.t, err)
	return c.post(body)
}

func TestFirstOrderInTheReadmeIsPlacedAndReplayed(t *testing.T) {
	s := newShop(t, "ONCECART_DEMO=true")
	script := strings.ReplaceAll(fenced(manual(t)["../README.md"], "sh")[1], "http://127.0.0.1:8080", s.server.url)

	output, err := exec.Command("sh", "-ec", script).CombinedOutput()

	require.NoError(t, err, string(output))
	require.Regexp(t, `(?s)"replayed":false,"order":\{"number":"1001".*"replayed":true,"order":\{"number":"1001"`, string(output))
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)[)#]`)
	for path, text := range manual(t) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(path), match[1]))
			assert.NoError(t, err, path)
		}
	}
}
