package prompt

import "slices"

// Messages returns the fields that take a chat's message, in a form that is asked again and again. They are those of a model's
// content, or else the texts with no default, or else the first text. The others are settings, which may keep their last answer.
func Messages(fields []Field) []Field {
	only := func(wanted func(Field) bool) []Field {
		return slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return !wanted(f) })
	}
	isText := func(f Field) bool { return f.Kind == Text || f.Kind == Multiline }
	if contents := only(func(f Field) bool { return f.Kind == LLM }); len(contents) > 0 {
		return contents
	}
	if open := only(func(f Field) bool { return isText(f) && !f.Schema.Has("default") }); len(open) > 0 {
		return open
	}
	texts := only(isText)
	return texts[:min(len(texts), 1)]
}
