package validate

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"bgltools/schema/lists"
	"bgltools/schema/value"
)

type mismatch = jsonschema.ValidationError

// firstFault returns the JSON pointer of the first fault in a document, a space, and what is wrong there.
// The library finds faults in no fixed order. A nil schema leaves them in the library's words.
func firstFault(root *mismatch, document, schema value.Value) string {
	pointer, problem := explainer{document, schema}.first(root)
	return pointer + " " + problem
}

type explainer struct{ document, schema value.Value }

func (x explainer) first(root *mismatch) (pointer, problem string) {
	fault, faulty := earliest(appendFaults(nil, root), x.document)
	pointer, _ = url.PathUnescape(fault.InstanceLocation)
	if !isChoice(fault) {
		return pointer, x.problem(fault, faulty)
	}
	// The branch that got furthest into the value is most likely the one that was meant.
	var problems []string
	for _, branch := range fault.Causes {
		switch at, problem := x.first(branch); {
		case strings.Count(at, "/") > strings.Count(pointer, "/"):
			pointer, problems = at, []string{problem}
		case at == pointer && !slices.Contains(problems, problem):
			problems = append(problems, problem)
		}
	}
	const mostAlternatives = 5
	return pointer, strings.Join(problems[:min(len(problems), mostAlternatives)], ", or ")
}

func keywordOf(fault *mismatch) string {
	return fault.KeywordLocation[strings.LastIndexByte(fault.KeywordLocation, '/')+1:]
}

func isChoice(fault *mismatch) bool {
	return fault.Message == "anyOf failed" || fault.Message == "oneOf failed"
}

func appendFaults(faults []*mismatch, fault *mismatch) []*mismatch {
	if len(fault.Causes) == 0 || isChoice(fault) || fault.Message != "" && keywordOf(fault) == "minContains" {
		return append(faults, fault)
	}
	for _, cause := range fault.Causes {
		faults = appendFaults(faults, cause)
	}
	return faults
}

// earliest returns the fault that comes first in a document, and the value there. A value comes before what it holds.
func earliest(faults []*mismatch, v value.Value) (*mismatch, value.Value) {
	for reached := ""; ; {
		bySegment := map[string][]*mismatch{}
		for _, fault := range faults {
			segment, _, _ := strings.Cut(strings.TrimPrefix(fault.InstanceLocation[len(reached):], "/"), "/")
			bySegment[segment] = append(bySegment[segment], fault)
		}
		next := ""
		if here := bySegment[""]; here != nil {
			faults = here
		} else {
			for _, part := range value.Parts(v) {
				if segment := escapeSegment(part.Key); bySegment[segment] != nil {
					next, v, faults = "/"+segment, part.Value, bySegment[segment]
					break
				}
			}
		}
		reached += next
		if next == "" {
			return slices.MinFunc(faults, func(a, b *mismatch) int { return cmp.Compare(a.KeywordLocation, b.KeywordLocation) }), v
		}
	}
}

// childAt returns what v holds at a segment of a location, or nil.
func childAt(v value.Value, wanted string) value.Value {
	return lists.Find(value.Parts(v), func(part value.Member) bool { return escapeSegment(part.Key) == wanted }).Value
}

// holder returns the schema whose keyword has failed, or nil.
func (x explainer) holder(fault *mismatch) *value.Object {
	base, pointer, _ := strings.Cut(fault.AbsoluteKeywordLocation, "#")
	if strings.Contains(base, "//json-schema.org/") {
		return nil
	}
	segments, v := strings.Split(pointer, "/"), x.schema
	for _, wanted := range segments[1:max(len(segments)-1, 1)] {
		v = childAt(v, wanted)
	}
	schema, _ := v.(*value.Object)
	return schema
}

func (x explainer) problem(fault *mismatch, faulty value.Value) string {
	schema, keyword := x.holder(fault), keywordOf(fault)
	object, _ := faulty.(*value.Object)
	switch {
	case keyword == "additionalProperties" && schema != nil && !strings.HasPrefix(fault.Message, "not allowed"):
		for name := range object.All() {
			if !schema.Object("properties").Has(name) {
				return fmt.Sprintf("must not have the additional property '%s'", name)
			}
		}
	case fault.Message == "not allowed":
		return "is not allowed"
	case keyword == "type":
		expected, _, _ := strings.Cut(strings.TrimPrefix(fault.Message, "expected "), ",")
		return "must be " + expected
	case keyword == "required":
		for _, name := range schema.List(keyword) {
			if !object.Has(value.Text(name)) {
				return fmt.Sprintf("must have required property '%s'", value.Text(name))
			}
		}
	case keyword == "minContains" && !schema.Has(keyword):
		return `must have an item that matches "contains"`
	case keyword == "not":
		return `must not match the schema in "not"`
	case keyword == "oneOf":
		return `must match only one of the schemas in "oneOf"`
	case demands[keyword] != "" && schema.Has(keyword):
		return fmt.Sprintf(demands[keyword], value.JSON(schema.Get(keyword)))
	}
	if demand, ok := strings.CutPrefix(fault.Message, "value "); ok {
		return demand
	}
	return "is not valid: " + fault.Message
}

// demands holds what each keyword asks for, as a format that takes its value.
var demands = map[string]string{
	"const":                "must be %s",
	"enum":                 "must be one of %s",
	"minimum":              "must be >= %s",
	"maximum":              "must be <= %s",
	"exclusiveMinimum":     "must be > %s",
	"exclusiveMaximum":     "must be < %s",
	"multipleOf":           "must be a multiple of %s",
	"minLength":            "must not have fewer than %s characters",
	"maxLength":            "must not have more than %s characters",
	"minItems":             "must not have fewer than %s items",
	"maxItems":             "must not have more than %s items",
	"minContains":          `must not have fewer than %s items that match "contains"`,
	"maxContains":          `must not have more than %s items that match "contains"`,
	"minProperties":        "must not have fewer than %s properties",
	"maxProperties":        "must not have more than %s properties",
	ownKeyword + "pattern": "must match pattern %s",
}
