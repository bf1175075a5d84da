package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// resolveDependencies links a release's listings by dependsOn, and marks the
// ones whose dependencies can never be met. A component that the release lists
// but does not deploy is somebody else's to run, and is not waited for.
func resolveDependencies(r *release) {
	listed := set[string]{}
	for _, component := range r.Spec.Components {
		listed[component.Name] = struct{}{}
	}
	deployed := map[string][]*listing{}
	for _, l := range r.listings {
		deployed[l.Component.Name] = append(deployed[l.Component.Name], l)
	}
	for _, l := range r.listings {
		l.link(listed, deployed)
	}
	for _, l := range r.listings {
		if cycle := shortestPath(l, l, func(at *listing) []*listing { return at.needs }); cycle != nil {
			l.Flaw = Problem{v1alpha1.ReasonDependencyCycle, "dependency cycle: " + spellOut(cycle)}
		}
	}
}

func (l *listing) link(listed set[string], deployed map[string][]*listing) {
	var missing []string
	for _, name := range l.Component.DependsOn {
		if !listed.has(name) {
			missing = append(missing, name)
		}
		for _, dependency := range deployed[name] {
			l.needs = append(l.needs, dependency)
			dependency.neededBy = append(dependency.neededBy, l.Object)
		}
	}
	if len(missing) > 0 {
		message := fmt.Sprintf("depends on %s, which the release does not list", strings.Join(missing, ", "))
		l.Flaw = Problem{v1alpha1.ReasonDependencyNotFound, message}
	}
}

func spellOut(cycle []*listing) string {
	names := make([]string, len(cycle))
	for i, l := range cycle {
		names[i] = l.Component.Name
	}
	return strings.Join(names, " -> ")
}

// shortestPath gives a path of at least one step, with both its ends, or nil.
func shortestPath[T comparable](from, to T, next func(T) []T) []T {
	cameFrom := map[T]T{}
	for queue := []T{from}; len(queue) > 0; queue = queue[1:] {
		for _, step := range next(queue[0]) {
			if step == to {
				path := []T{to}
				for at := queue[0]; at != from; at = cameFrom[at] {
					path = append(path, at)
				}
				path = append(path, from)
				slices.Reverse(path)
				return path
			}
			if _, seen := cameFrom[step]; !seen && step != from {
				cameFrom[step] = queue[0]
				queue = append(queue, step)
			}
		}
	}
	return nil
}
