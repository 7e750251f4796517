package testrun

import (
	"sync"

	"bgltools/runtime/loader"
	"bgltools/schema"
)

// workerFiles lays the texts that the parent gave over the disk.
type workerFiles struct {
	loader.Files
	given map[string]*schema.Document
}

func (f workerFiles) Open(path string) (*schema.Document, error) {
	if doc := f.given[path]; doc != nil {
		return doc, nil
	}
	return f.Files.Open(path)
}

// trackedFiles notes what is opened, or is looked for in vain.
type trackedFiles struct {
	loader.Files
	opened sync.Map
}

func (f *trackedFiles) Open(path string) (*schema.Document, error) {
	f.opened.LoadOrStore(path, true)
	return f.Files.Open(path)
}

func (f *trackedFiles) paths() (paths []string) {
	for path := range f.opened.Range {
		paths = append(paths, path.(string))
	}
	return paths
}
