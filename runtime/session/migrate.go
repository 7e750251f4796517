package session

import (
	"bgltools/runtime/component"
	"bgltools/runtime/host/har"
	"bgltools/runtime/loader"
)

// migrations returns what lets the older recordings of these components answer their requests.
func migrations(components *component.Registry, config *loader.Config) (all []har.Migrate) {
	for _, definition := range components.All() {
		if definition.Migrate == nil {
			continue
		}
		all = append(all, func(sent har.Request, isRecorded bool) (forms []har.Request) {
			for _, form := range definition.Migrate(component.Post(sent), isRecorded, config.Setting) {
				forms = append(forms, har.Request(form))
			}
			return forms
		})
	}
	return all
}
