package integration

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/process"
)

// Flags that tests pass to startOperator. They override its defaults.
const (
	longGrace    = "--service.collect.grace=1h"
	noBudget     = "--service.collect.limit=1000"
	withElection = "--service.leaderelection=true"
)

// operator is one running release-operator daemon.
type operator struct {
	*process.Process
	w       *world
	url     string
	logPath string
}

// startOperator runs the daemon with a short grace, no upgrade hold, and no
// leader election, which would make a restart wait for the old lease.
func (w *world) startOperator(flags ...string) *operator {
	w.t.Helper()
	address, err := localcluster.FreeAddress()
	w.must(err)
	o := &operator{w: w, url: "http://" + address.String(), logPath: filepath.Join(w.t.TempDir(), "operator.log")}
	cmd := exec.Command(clustertest.Binary(w.t), append([]string{
		"daemon", "--kubeconfig=" + w.user.Kubeconfig, "--server.listen.address=" + o.url,
		"--service.namespace=" + w.namespace,
		"--service.collect.grace=300ms", "--service.usage.upgradehold=0s", "--service.leaderelection=false",
	}, flags...)...)
	cmd.Env = w.user.Environ()
	o.Process, err = process.Start(cmd, o.logPath)
	w.must(err)
	w.t.Cleanup(func() {
		o.Kill()
		if log := o.log(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
			w.t.Errorf("the operator raced or panicked:\n%s", log)
		} else if w.t.Failed() {
			w.t.Logf("the operator's log ends:\n%s", o.LogTail())
		}
	})
	w.eventually(o.answers("/healthz", http.StatusOK))
	return o
}

// stop sends SIGTERM and waits.
func (o *operator) stop() {
	o.Stop(time.Minute)
}

func (o *operator) log() string {
	text, err := os.ReadFile(o.logPath)
	o.w.must(err)
	return string(text)
}

func (o *operator) logged(phrases ...string) check {
	return func() error {
		for line := range strings.Lines(o.log()) {
			if containsAll(line, phrases) {
				return nil
			}
		}
		return fmt.Errorf("no log line has %q", phrases)
	}
}

// answers checks a route's status code, and that the body has each phrase.
func (o *operator) answers(route string, code int, phrases ...string) check {
	return func() error {
		if err := o.Exited(); err != nil {
			o.w.t.Fatal(err)
		}
		response, err := http.Get(o.url + route)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err == nil && (response.StatusCode != code || !containsAll(string(body), phrases)) {
			return fmt.Errorf("%s answers %d, want %d with %q: %.300s", route, response.StatusCode, code, phrases, body)
		}
		return err
	}
}

func (o *operator) metrics(lines ...string) check {
	return o.answers("/metrics", http.StatusOK, lines...)
}

// leads checks whether the replica holds the lease.
func (o *operator) leads() check {
	return o.metrics(`leader_election_master_status{name="release-operator"} 1`)
}
