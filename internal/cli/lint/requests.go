package lint

import (
	"fmt"
	"slices"

	"github.com/release-operator/release-operator/internal/cli/manifest"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// checkRequests passes over retired releases, which can no longer be changed, and
// over other providers' if the file lies in one provider's folder.
func (r *Result) checkRequests(file manifest.Requests, releases []release) error {
	home := folderOf(file.File)
	inHome := slices.ContainsFunc(releases, func(candidate release) bool { return candidate.home == home })
	subjects := slices.DeleteFunc(slices.Clone(releases), func(candidate release) bool {
		return candidate.retired || inHome && !candidate.meets(release{home: home})
	})
	for _, rule := range file.Rules {
		covered, err := version.ParseRange(rule.Releases)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", file.File, rule.Line, err)
		}
		for _, request := range rule.Requests {
			at := manifest.Position{File: file.File, Line: request.Line}
			bound := slices.DeleteFunc(slices.Clone(subjects), func(subject release) bool { return !covered.Holds(subject.id.Version) })
			if err := r.checkRequest(request, at, bound); err != nil {
				return fmt.Errorf("%s: %w", at, err)
			}
		}
	}
	return nil
}

func (r *Result) checkRequest(request manifest.Request, at manifest.Position, subjects []release) error {
	wanted, err := version.ParseRange(request.Version)
	if err != nil {
		return err
	}
	for _, exception := range request.Except {
		subjects = slices.DeleteFunc(subjects, func(subject release) bool { return subject.Name == exception.Releases })
		excepted, err := version.ParseRange(exception.Releases)
		if err != nil && version.Identify(exception.Releases).Provider == "" {
			return err
		}
		subjects = slices.DeleteFunc(subjects, func(subject release) bool { return err == nil && excepted.Holds(subject.id.Version) })
	}
	for _, subject := range subjects {
		entries := plan.Carries(subject.Release.Release, request.Name, version.Range{})
		if len(entries) == 0 {
			r.add(subject.At("spec"), Error, RuleRequest, "%s lacks %s, and %s requests %s", subject.Name, request.Name, at, request.Version)
		}
		for _, entry := range entries {
			if !wanted.Holds(entry.Version) {
				r.add(subject.at(entry, "version"), Error, RuleRequest, "%s is %s, and %s requests %s", entry.Name, entry.Version, at, request.Version)
			}
		}
	}
	return nil
}
