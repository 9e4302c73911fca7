package report

import (
	"crypto/sha256"
	"encoding/base64"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"

	"cinch/ui/internal/replay"
	"cinch/ui/internal/replay/replaytest"
)

const hostile = "\x1b]0;title\a\u009b2J\u202e`\r```\n````\n~~~\n</pre></title><script>alert(1)</script>\" onload=\"x\n\n# EVIL\n![i](http://example.invalid/i) www.example.invalid"

func render(t *testing.T, write func(io.Writer, []*replay.Step) error, suffix string) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, replay.Steps(replaytest.Session(suffix))); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wholeText(w io.Writer, steps []*replay.Step) error { return Text(w, steps, len(steps), true) }

// tags lists the kinds of element on a page.
func tags(page string) []string {
	return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`<[a-z0-9]+`).FindAllString(page, -1))))
}

func TestEveryFormatTellsAllAndSpellsOutControls(t *testing.T) {
	for name, write := range map[string]func(io.Writer, []*replay.Step) error{"text": wholeText, "markdown": Markdown, "html": HTML} {
		out := render(t, write, hostile)
		if strings.ContainsAny(out, "\x1b\a\r\u009b\u202e") {
			t.Errorf("%s lets a control through", name)
		}
		for _, want := range []string{"You are careful.", "It seems large.", "a.txt", "small-sums", "Too much.", "Which card?", "Paid in full.", "uses the red card", "the window is full", "^[]0;title^G"} {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
	}
}

func TestRecordedTextCannotPassForAPrintedHeading(t *testing.T) {
	if out := render(t, wholeText, "\nStep 9 of 9"); strings.Contains(out, "\nStep 9") {
		t.Error(out)
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	var page strings.Builder
	lenient := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))
	if err := lenient.Convert([]byte(render(t, Markdown, hostile)), &page); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(tags(page.String()), " "); got != "<code <h1 <h2 <h3 <h4 <p <pre <strong" {
		t.Errorf("the elements are %s", got)
	}
	if outside := regexp.MustCompile(`(?s)<code.*?</code>`).ReplaceAllString(page.String(), ""); strings.Contains(outside, "EVIL") {
		t.Errorf("text left its fence:\n%s", outside)
	}
}

func TestThePageGainsNoElementAndAdmitsOnlyItsOwnStyle(t *testing.T) {
	page := render(t, HTML, hostile)
	if got, want := tags(page), tags(render(t, HTML, "")); !slices.Equal(got, want) || strings.Contains(page, `onload="`) {
		t.Errorf("the elements are %s, and should be %s", got, want)
	}
	if outside := regexp.MustCompile(`<script|<link|src=|href="[^#]|url\(|@import`).FindString(page); outside != "" {
		t.Errorf("the page has %s", outside)
	}
	hash := sha256.Sum256([]byte(regexp.MustCompile(`(?s)<style>(.*)</style>`).FindStringSubmatch(page)[1]))
	if policy := "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"; !strings.Contains(html.UnescapeString(page), policy) {
		t.Errorf("the policy is not %s", policy)
	}
}
