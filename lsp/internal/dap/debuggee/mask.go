package debuggee

import (
	"bgltools/runtime/host/apikey"
	"bgltools/schema/value"
)

// mask hides the run's secrets, and the well-known kinds of key that a board holds or was sent.
func (d *Debuggee) mask(v value.Value) value.Value { return hideKeys(d.session.MaskValue(v)) }

func (d *Debuggee) maskText(text string) string { return value.Text(d.mask(text)) }

func hideKeys(v value.Value) value.Value {
	switch v := v.(type) {
	case string:
		return apikey.Hide(v)
	case []value.Value:
		items := make([]value.Value, len(v))
		for i, item := range v {
			items[i] = hideKeys(item)
		}
		return items
	case *value.Object:
		object := value.NewObject(v.Len())
		for key, member := range v.All() {
			object.Set(apikey.Hide(key), hideKeys(member))
		}
		return object
	}
	return v
}
