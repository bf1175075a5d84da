package controller

import (
	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/use"
	"github.com/release-operator/release-operator/service/controller/resource/revision"
)

// Revision builds the revision controller. Clusters share revisions, so like components they have a writer
// of their own. It reconciles a revision when that changes, or when the first binding names it or the last no longer does.
func (c Config) Revision(writer revision.Writer) Controller {
	return newController(fleet.KindRevision, chain.Config[use.RevisionChange]{
		Load: func(id string) (change use.RevisionChange, mode chain.Mode) {
			c.Cache.Read(func(view plan.View) {
				if change, mode = view.RevisionChange(id), chain.Create; change.IsDue(view.Now) {
					mode = chain.Delete
				}
			})
			return change, mode
		},
		Handlers:  []chain.Handler[use.RevisionChange]{revision.Store{Cache: c.Cache, LiveReader: c.LiveReader, Writer: writer}},
		OnRefusal: recordRefusals(c.Events, revision.Reference),
	})
}
