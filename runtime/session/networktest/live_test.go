package networktest

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/session"
	"bgltools/schema/value"
)

// TestARealServer asks the server at BGL_TEST_MODEL_SERVER, such as Ollama's http://127.0.0.1:11434, in both of its protocols.
// BGL_TEST_MODEL names the model. The prompts have examples, so that a very small one will do.
// With BGL_TEST_AGENT_KIT, the path of agent.kit.json, it also runs that kit's specialist.
func TestARealServer(t *testing.T) {
	address := os.Getenv("BGL_TEST_MODEL_SERVER")
	if address == "" {
		t.Skip("BGL_TEST_MODEL_SERVER is not set")
	}
	for _, provider := range []string{"openai", "anthropic"} {
		ask := func(t *testing.T, board string, adjust func(*session.Options)) *value.Object {
			tr := trial{board: board, environment: map[string]string{"OPENAI_BASE_URL": address + "/v1", "ANTHROPIC_BASE_URL": address}}
			tr.adjust = func(options *session.Options) {
				options.Model = provider + "/" + cmp.Or(os.Getenv("BGL_TEST_MODEL"), "smollm2:135m")
				adjust(options)
			}
			o := tr.run(t)
			if t.Log(value.JSON(o.output.Without("conversation"))); o.reason != runtime.Done {
				t.Fatal(o.summary)
			}
			return o.output
		}
		plainly := func(*session.Options) {}
		const settings = `"generationConfig": {"temperature": 0, "maxOutputTokens": 40}`
		capital := chain(node("text", `"text": "What is the capital of France?", `+settings))

		t.Run(provider+"/plain", func(t *testing.T) { holds(t, ask(t, capital, plainly).Get("text"), "Paris") })
		t.Run(provider+"/limit", func(t *testing.T) {
			said := ask(t, strings.Replace(capital, "40", "2", 1), plainly).Text("text")
			if len(strings.Fields(said)) > 2 {
				t.Errorf("the limit of two tokens gave %q", said)
			}
		})
		t.Run(provider+"/stream", func(t *testing.T) {
			var pieces []string
			said := ask(t, capital, watching(func(change component.Delta) { pieces = append(pieces, change.Text) })).Text("text")
			if len(pieces) < 4 || strings.Join(pieces, "") != said {
				t.Errorf("the pieces of %q are %q", said, pieces)
			}
		})
		t.Run(provider+"/schema", func(t *testing.T) {
			const examples = `[{"role": "user", "parts": [{"text": "Tom is 9."}]}, {"role": "model", "parts": [{"text": "{\"age\": 9}"}]},
				{"role": "user", "parts": [{"text": "Eve is 70."}]}, {"role": "model", "parts": [{"text": "{\"age\": 70}"}]}]`
			const schema = `{"type": "object", "properties": {"age": {"type": "integer"}}, "required": ["age"]}`
			board := chain(node("text", `"context": %s, "text": "Ada is 36.", "schema": %s, %s`, examples, schema, settings))
			holds(t, ask(t, board, plainly).Get("json"), `{"age":36}`)
		})
		for name, adjust := range map[string]func(*session.Options){"tool": plainly, "streamed tool": watching(func(component.Delta) {})} {
			t.Run(provider+"/"+name, func(t *testing.T) {
				var examples []string
				for _, amount := range []string{"7", "25", "3"} {
					examples = append(examples, strings.ReplaceAll(`{"role": "user", "parts": [{"text": "Pay N."}]},
						{"role": "model", "parts": [{"functionCall": {"name": "pay", "args": {"amount": N}}}]},
						{"role": "tool", "parts": [{"text": "{\"paid\":N}"}]}, {"role": "model", "parts": [{"text": "I paid N."}]}`, "N", amount))
				}
				board := withTool("", `{"from": "in", "out": "amount", "to": "out", "in": "paid"}`)
				board = strings.Replace(board, `"text": "Hi"`, `"text": "Pay 40.", "context": [`+strings.Join(examples, ",")+"], "+settings, 1)
				holds(t, ask(t, board, adjust).Get("conversation"), `{"output":{"paid":40}}`)
			})
		}
		t.Run(provider+"/agent kit", func(t *testing.T) {
			if os.Getenv("BGL_TEST_AGENT_KIT") == "" {
				t.Skip("BGL_TEST_AGENT_KIT is not set")
			}
			kit, _ := filepath.Abs(os.Getenv("BGL_TEST_AGENT_KIT"))
			const question = `[{"role": "user", "parts": [{"text": "What is the capital of France?"}]}]`
			board := chain(node("specialist", `"in": %s, "persona": {"parts": [{"text": "Answer in one short sentence."}]}`, question))
			holds(t, ask(t, board, func(options *session.Options) { options.Kits = []string{kit} }), "Paris")
		})
	}
}

func holds(t *testing.T, v value.Value, want string) {
	t.Helper()
	if got := value.JSON(v); !strings.Contains(got, want) {
		t.Errorf("%s lacks %s", got, want)
	}
}
