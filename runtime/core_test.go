package runtime_test

import "testing"

func TestCoreComponents(t *testing.T) {
	subgraphs := graphs(
		"echo", board(nodes("i:input", "o:output"), "i.*>o"),
		"sum", board(nodes("i:input", "a:append", "o:output"), "i.item>a.n i.accumulator>a.accumulator a.*>o"),
		"picky", board(nodes("i:input", `seen:output {"schema": {"behavior": ["bubble"]}}`, "check"), "i.index>seen.index i.item>check.$error"),
	)
	for node, want := range map[string]string{
		`c:cast {"value": 1, "type": {"type": "string"}}`:                      `{"value":1}`,
		`c:unnest {"nested": {"a": {"b": 1}}}`:                                 `{"a":{"b":1}}`,
		`c:batch {"list": [1, 2, 3], "size": 2}`:                               `{"list":[[1,2],[3]]}`,
		`c:batch {"list": [], "size": 1e30}`:                                   `{"list":[[]]}`,
		`c:append {"accumulator": [0], "a": 1, "$flatten": {"b": 2}}`:          `{"accumulator":[0,{"a":1,"b":2}]}`,
		`c:append {"accumulator": {"a": 0}, "a": 1}`:                           `{"accumulator":{"a":1}}`,
		`c:append {"accumulator": 0, "a": [1], "b": "x"}`:                      `{"accumulator":"0\na: [1]\nb: x"}`,
		`c:resolve {"$base": "https://a.test/x/y", "u": "../z z"}`:             `{"u":"https://a.test/z%20z"}`,
		`c:invoke {"$board": "#echo", "path": "kept"}`:                         `{"path":"kept"}`,
		`c:include {"$ref": "#echo", "slotted": 1, "x": 2}`:                    `{"x":2}`,
		`c:map {"board": "#echo", "list": "[\"a\"]"}`:                          `{"list":[{"item":"a","index":0,"list":["a"]}]}`,
		`c:map {"list": [1]}`:                                                  `{"list":[1]}`,
		`c:reduce {"board": "#sum", "list": [1, 2], "accumulator": []}`:        `{"accumulator":[{"n":1},{"n":2}]}`,
		`c:retrieveData {"schema": {"properties": {"k": {"type": "number"}}}}`: `{"$notFound":{"type":"object","properties":{"k":{"type":"number"}},"required":["k"]}}`,
	} {
		t.Run(node, func(t *testing.T) { scenario{board: calling(node, subgraphs), outputs: "o" + want}.play(t) })
	}
	for node, message := range map[string]string{
		`c:unnest {"nested": [1]}`:                            `"nested" must be an object, but its type is array`,
		`c:batch {"list": [1], "size": -1}`:                   `"size" must be at least 1`,
		`c:reduce {"list": "[1]"}`:                            `"list" must be a list`,
		`c:curry {"x": 1}`:                                    `it was given no board: wire or configure "$board"`,
		`c:slot`:                                              `nothing can fill a slot`,
		`c:storeData {"$schema": {}}`:                         `"$schema" must be a schema whose "properties" name at least one value`,
		`c:deflate {"data": {"inlineData": {"data": "!"}}}`:   "the data of an inline part is not valid base64",
		`c:inflate {"data": {"storedData": {"handle": "h"}}}`: `this run has stored no data with the handle "h"`,
	} {
		t.Run(node, func(t *testing.T) { scenario{board: calling(node), end: "error at c: " + message}.play(t) })
	}
	playAll(t, map[string]scenario{
		"map runs every item, and fails with the first failure": {
			board:   calling(`c:map {"board": "#picky", "list": ["first", 0, "second"]}`, subgraphs),
			outputs: `c/seen{"index":0} c/seen{"index":1} c/seen{"index":2}`, end: "error at c/check: first",
		},
		"parts go into the store and come back": {
			board:   board(nodes(`d:deflate {"data": [{"inlineData": {"mimeType": "a/b", "data": "aGk"}, "lost": 1}]}`, "i:inflate", "o:output"), "d.*>i i.*>o"),
			outputs: `o{"data":[{"inlineData":{"data":"aGk=","mimeType":"a/b"}}]}`,
		},
		"a called board reads what its caller stored": {
			board: board(nodes(`s:storeData {"$schema": {"properties": {"k": {}}}, "k": 1}`, "c:#read", "o:output"), "s>c c.*>o",
				graphs("read", calling(`c:retrieveData {"schema": {"properties": {"k": {}}}}`))),
			outputs: `o{"k":1}`,
		},
	})
}
