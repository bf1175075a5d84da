// Package services gives each run with ports a Service, from just before it starts until it ends.
package services

import (
	"context"

	"github.com/release-operator/release-operator/internal/jobs"
)

// Handler looks for edits to Services only at the batch's pace, since that takes time for each.
type Handler struct{}

// Name labels the handler's metrics.
func (Handler) Name() string { return "services" }

// EnsureCreated removes Services before it makes any, in case a quota counts them.
func (Handler) EnsureCreated(ctx context.Context, pass *jobs.Pass) error {
	jobs.Each(ctx, pass, pass.ToUnserve(), pass.Unserve)
	jobs.Each(ctx, pass, pass.ToServe(pass.Due), pass.Serve)
	return nil
}

// EnsureDeleted leaves the Services to the garbage collector.
func (Handler) EnsureDeleted(context.Context, *jobs.Pass) error { return nil }
