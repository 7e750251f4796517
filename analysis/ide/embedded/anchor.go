package embedded

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"

	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Anchor finds a string again after its board has changed.
type Anchor struct {
	// Route is like a JSON pointer, but names a node by its id, so that it holds when nodes are added or reordered.
	Route string `json:"route"`
	// Text is what the string showed when its document last agreed with it.
	Text string `json:"text"`
	// Twins are the routes of other strings with that key and text, which are never taken for this one.
	Twins []string `json:"twins,omitempty"`
}

// AnchorOf returns the anchor of a string as it is now.
func AnchorOf(doc *schema.Document, source *jsontree.Node) Anchor {
	a := Anchor{Text: shown(source.Text())}
	eachString(doc.Root, "", func(route string, other *jsontree.Node) {
		if other == source {
			a.Route = route
		} else if other.Key == source.Key && shown(other.Text()) == a.Text {
			a.Twins = append(a.Twins, route)
		}
	})
	return a
}

// Find returns the string, or nil if it is gone or has a syntax error. One that has moved, as when its
// node was renamed, is known by its text. Otherwise it is the one at the old route, whatever that now holds.
func (a *Anchor) Find(doc *schema.Document) *jsontree.Node {
	var atRoute *jsontree.Node
	var moved []*jsontree.Node
	eachString(doc.Root, "", func(route string, source *jsontree.Node) {
		if route == a.Route {
			atRoute = source
		} else if (path.Base(route) == path.Base(a.Route) || !source.IsMember()) && shown(source.Text()) == a.Text && !slices.Contains(a.Twins, route) {
			moved = append(moved, source)
		}
	})
	if len(moved) == 1 && (atRoute == nil || shown(atRoute.Text()) != a.Text) {
		atRoute = moved[0]
	}
	if atRoute == nil || atRoute.Broken {
		return nil
	}
	return atRoute
}

func eachString(v *jsontree.Node, route string, visit func(route string, source *jsontree.Node)) {
	if v.Kind == jsontree.String {
		visit(route, v)
	}
	seen := map[string]int{}
	for i := range v.Children() {
		child := &v.Children()[i]
		name := strconv.Itoa(i)
		if id := child.Get("id"); child.IsMember() {
			name = url.PathEscape(child.Key)
		} else if id != nil {
			name = "id=" + url.PathEscape(id.Text())
		}
		seen[name]++
		if seen[name] > 1 {
			name = fmt.Sprintf("%s#%d", name, seen[name])
		}
		eachString(child, route+"/"+name, visit)
	}
}
