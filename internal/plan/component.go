package plan

// Component is every verdict on one object name, taken at one time.
type Component struct {
	Name string
	// Instance is the zero Instance if nothing exists.
	Instance Instance
	// Blueprint is nil if nothing should be applied.
	Blueprint  *Blueprint
	Collection Collection
}

// Component decides on one object name.
func (v View) Component(name string, census func() Census) Component {
	component := Component{Name: name, Collection: v.Collection(name, census)}
	component.Instance, _ = v.Instance(name)
	if blueprint, wanted := v.Blueprint(name); wanted {
		component.Blueprint = &blueprint
	}
	return component
}

// Unneeded reports whether the instance is on its way to being collected.
func (c Collection) Unneeded() bool {
	return !c.DueAt.IsZero()
}
