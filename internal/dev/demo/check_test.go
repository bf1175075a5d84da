package demo

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestAFailedStepPrintsNoMoreAndKeepsItsFirstError(t *testing.T) {
	var out strings.Builder
	running, abort := context.WithCancelCause(t.Context())
	d := &demo{Options: Options{Out: &out}, step: "A step", abort: abort, ended: running.Err}

	d.check(nil)
	d.printf("before")
	d.check(errors.New("refused"))
	d.printf("after")
	d.check(running.Err())

	if cause := context.Cause(running); out.String() != "   before\n" || cause.Error() != "A step: refused" {
		t.Errorf("printed %q, and ended with %v", out.String(), cause)
	}
}
