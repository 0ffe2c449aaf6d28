package richtext

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestSanitizeKeepsFormattingAndDropsWhatRuns(t *testing.T) {
	for markup, want := range map[string]string{
		`<p>A <a href="https://example.com">link</a></p>`:            `<p>A <a href="https://example.com">link</a></p>`,
		`<a href="javascript:run()">link</a>`:                        `link`,
		`<img src="https://example.com/a.jpg" onerror="run()">`:      `<img src="https://example.com/a.jpg">`,
		`<style>p {}</style><iframe src="/"></iframe><form>a</form>`: `a`,
	} {
		require.Equal(t, want, Sanitize(markup))
	}
}

func TestToTextSeparatesBlocks(t *testing.T) {
	require.Equal(t, "Care\n\nWash cold\nDry flat\n\nS 40 cm\n\nunbroken",
		ToText("<h2>Care</h2>\n<ul><li>Wash\n  cold</li><li>Dry flat</li></ul><table><tr><td>S</td><td>40 cm</td></tr></table>un<b>broken</b>"))
}

func TestAnyTextSurvivesAsHTML(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[a-z<>&"'/;é]+(( |\n|\n\n)[a-z<>&"'/;é]+){0,5}`).Draw(t, "text")
		require.Equal(t, FromText(text), Sanitize(FromText(text)))
		require.Equal(t, text, ToText(FromText(text)))
	})
}
