package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/release-operator/release-operator/internal/cli/connect"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/inventory"
)

// tab is the page, open in Chromium. An exception or a breach of the content policy fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// chromium is the build without a user interface, which needs much less CPU than the whole browser.
const chromium = "chromium-headless-shell"

// All tests share one browser. Each tab has storage of its own, as in a private window.
var (
	browser      context.Context
	startBrowser = sync.OnceValue(func() error {
		browser, _ = chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
			chromedp.ExecPath(chromium), chromedp.WindowSize(1360, 900), chromedp.WSURLReadTimeout(clustertest.Deadline)))
		return chromedp.Do(browser)
	})
)

func TestMain(m *testing.M) {
	m.Run()
	if browser != nil {
		_ = chromedp.Cancel(browser) // A browser that is killed instead leaves files behind.
	}
}

// handlerFor serves a cache whose API server always answers.
func handlerFor(t *testing.T, cache *inventory.Cache, clusterFlags ...string) http.Handler {
	fleet := connect.NewSource(t.Context(), cache, func(context.Context) error { return nil })
	return newHandler(fleet, "staging", refusedRelease, clusterFlags...)
}

func openTab(t *testing.T, cache *inventory.Cache) *tab {
	server := httptest.NewServer(handlerFor(t, cache))
	t.Cleanup(server.Close)
	return openURL(t, server.URL)
}

func openURL(t *testing.T, url string) *tab {
	clustertest.Tool(t, chromium)
	clustertest.Must(t, startBrowser())
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewBrowserContext(), chromedp.WithListener(func(event any) {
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
	clustertest.Must(t, chromedp.Do(ctx, chromedp.Navigate(url)))
	return &tab{t, ctx}
}

// step runs a subtest in this tab, because opening another takes longer than most cases do.
func (b *tab) step(name, route string, check func(*tab)) {
	b.t.Run(name, func(t *testing.T) {
		page := &tab{t, b.ctx}
		page.visit(route)
		check(page)
		page.counts("#injected", 0)
	})
}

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

// visit follows a link, and waits until its view is drawn.
func (b *tab) visit(route string) {
	b.t.Helper()
	b.run("(hash => location.hash === hash || (document.querySelector('main').ariaBusy = true, location.hash = hash))(" +
		quoted("#/"+route) + ")")
	b.counts("main:not([aria-busy]) h1", 1)
}

func (b *tab) resize(width int64) {
	b.t.Helper()
	clustertest.Must(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 900)))
}

// use presses Enter on a link or control.
func (b *tab) use(selector string) {
	b.t.Helper()
	b.focus(selector)
	b.press(kb.Enter)
}

// enter replaces the text of a field.
func (b *tab) enter(selector, text string) {
	b.t.Helper()
	b.focus(selector)
	b.run("document.activeElement.select()")
	b.press(text)
}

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

// lacks fails if the text is in the view as it is now.
func (b *tab) lacks(text string) {
	b.t.Helper()
	if got := b.run("document.querySelector('main').textContent"); strings.Contains(got, text) {
		b.t.Errorf("the page says %q: %s", text, got)
	}
}

func (b *tab) counts(selector string, want int) {
	b.t.Helper()
	b.waitFor("[document.querySelectorAll("+quoted(selector)+").length].map(n => `[${n}]`)", fmt.Sprintf("[%d]", want))
}

func (b *tab) focus(selector string) {
	b.t.Helper()
	b.waitFor("(e => (e?.focus(), e === document.activeElement))(document.querySelector("+quoted(selector)+"))", "true")
}

// seesFocusOn waits until a matching element has the focus, and both of its ends are on the screen with nothing over them.
func (b *tab) seesFocusOn(selector string) {
	b.t.Helper()
	b.waitFor(`((e, box = e.getBoundingClientRect()) => e.matches(`+quoted(selector)+`) && [box.left + 3, box.right - 3]
		.every(x => e.contains(document.elementFromPoint(x, box.top + box.height / 2))))(document.activeElement)`, "true")
}
