package gemini

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/standard/internal/netkit"
	"bgltools/schema/value"
)

func generate(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
	base, replacement := call.Setting(addressSetting), call.Setting(modelSetting)
	model := currentModel(inputs.Text("model"), replacement)
	body, err := newBody(inputs, model)
	if err != nil {
		return nil, err
	}
	key, err := call.Secret(ctx, keyName)
	if err != nil {
		return nil, err
	}
	streaming := !value.Empty(inputs.Get("useStreaming"))
	request := value.ObjectOf(
		"url", address(cmp.Or(base, serviceAddress), model, key, streaming),
		"method", "POST",
		"headers", value.ObjectOf("Content-Type", jsonText),
		"body", body,
		"stream", streaming,
	)
	for tries := 1; ; tries++ {
		results, err := ask(ctx, call, request)
		switch {
		case err == nil, ctx.Err() != nil, isFinal(err):
			return results, err
		case float64(tries) <= retries(inputs):
		case tries == 1:
			return nil, err
		default: // Not wrapped: the error value is now this message, and not the last body.
			return nil, fmt.Errorf("asking the model failed %d times; the last time, %s", tries, err.Error())
		}
	}
}

// currentModel returns the model to ask in place of none, or of a retired one.
func currentModel(named, replacement string) string {
	const resourcePrefix = "models/" // Google's lists of models write the names so.
	named, replacement = strings.TrimPrefix(named, resourcePrefix), strings.TrimPrefix(replacement, resourcePrefix)
	switch {
	case named == "", strings.HasPrefix(named, "gemini-1.5-flash"):
		return cmp.Or(replacement, flashModel)
	case strings.HasPrefix(named, "gemini-1.5-pro"):
		return cmp.Or(replacement, proModel)
	}
	return named
}

func address(base, model, key string, streaming bool) string {
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	method, format := "generateContent", ""
	if streaming {
		method, format = "streamGenerateContent", "&alt=sse"
	}
	return fmt.Sprintf("%s/v1beta/models/%s:%s?key=%s%s", strings.TrimRight(base, "/"), escape(model), method, escape(key), format)
}

func retries(inputs *value.Object) float64 {
	given := inputs.Get("retry")
	if given == nil {
		return defaultRetries
	}
	count, _ := strconv.ParseFloat(value.Text(given), 64) // Editors saved some numbers as text.
	return count
}

// isFinal reports whether the service said that asking again is of no use.
func isFinal(err error) bool {
	failure, ok := errors.AsType[*component.Failure](err)
	if !ok {
		return false
	}
	body, _ := failure.Value.(*value.Object)
	return slices.Contains([]string{"400", "404", "429", "-1"}, value.Text(body.Object("error").Get("code")))
}

func ask(ctx context.Context, call component.Call, request *value.Object) (*value.Object, error) {
	fetched, err := netkit.Fetch(ctx, call, request)
	if err != nil {
		return nil, err
	}
	if fetched.Has("stream") {
		return value.ObjectOf(), nil
	}
	turn := first(fetched.Object("response").List("candidates")).Object("content")
	part := first(turn.List("parts"))
	if part == nil {
		return nil, errors.New("the model's reply has no content: " + netkit.Excerpt(value.JSON(fetched.Get("response"))))
	}
	results := value.ObjectOf("context", turn)
	if text := part.Get("text"); text != nil {
		results.Set("text", text)
	}
	return results, nil
}

// first returns the first item of a list if that is an object, and otherwise nil.
func first(list []value.Value) *value.Object {
	if len(list) == 0 {
		return nil
	}
	object, _ := list[0].(*value.Object)
	return object
}
