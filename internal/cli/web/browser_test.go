package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/inventory"
)

// tab is the page, open in Chromium. An exception or a breach of the content policy fails the test.
type tab struct {
	t      *testing.T
	ctx    context.Context
	server *httptest.Server
}

func openTab(t *testing.T, cache *inventory.Cache) *tab {
	chromium := clustertest.Tool(t, "chromium")
	server := httptest.NewServer(Handler(cache, "staging", refusedRelease))
	t.Cleanup(server.Close)

	// CI runs as root, where Chromium cannot have its sandbox.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.WindowSize(1360, 900), chromedp.WSURLReadTimeout(clustertest.Deadline))
	ctx, quit := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("the page threw %+v", event.ExceptionDetails.Exception)
		case *log.EventEntryAdded:
			if event.Entry.Source == "security" {
				t.Errorf("the browser refused something: %s", event.Entry.Text)
			}
		}
	}))
	t.Cleanup(closeTab)
	clustertest.Must(t, chromedp.Do(ctx, chromedp.Navigate(server.URL)))
	return &tab{t, ctx, server}
}

// on reports to a subtest.
func (b *tab) on(t *testing.T) *tab { return &tab{t, b.ctx, b.server} }

func (b *tab) run(script string) string {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
	clustertest.Must(b.t, err)
	return result
}

func quoted(text string) string {
	literal, _ := json.Marshal(text)
	return string(literal)
}

func (b *tab) visit(route string) { b.run("location.hash = " + quoted("#/"+route)) }

func (b *tab) press(keys string) {
	b.t.Helper()
	clustertest.Must(b.t, chromedp.Do(b.ctx, chromedp.KeyEvent(keys)))
}

// waitFor waits until the script's value contains the text.
func (b *tab) waitFor(script, text string) {
	b.t.Helper()
	clustertest.Eventually(b.t, func() error {
		if got := b.run(script); !strings.Contains(got, text) {
			return fmt.Errorf("%s is %q, without %q", script, got, text)
		}
		return nil
	})
}

// shows waits for the text in the matching elements, which are joined by "|".
func (b *tab) shows(selector, text string) {
	b.t.Helper()
	b.waitFor("[...document.querySelectorAll("+quoted(selector)+")].map(e => e.textContent).join('|')", text)
}

func (b *tab) counts(selector string, want int) {
	b.t.Helper()
	b.waitFor("[document.querySelectorAll("+quoted(selector)+").length].map(n => `[${n}]`)", fmt.Sprintf("[%d]", want))
}

func (b *tab) focus(selector string) {
	b.t.Helper()
	b.waitFor("(e => (e?.focus(), e === document.activeElement))(document.querySelector("+quoted(selector)+"))", "true")
}
