package gemini

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

func generate(ctx context.Context, call component.Call, inputs *value.Object) (*value.Object, error) {
	body, err := newBody(inputs)
	if err != nil {
		return nil, err
	}
	key, err := call.Secret(ctx, keyName)
	if err != nil {
		return nil, err
	}
	base, replacement := call.Setting(addressSetting), call.Setting(modelSetting)
	streaming := !value.Empty(inputs.Get("useStreaming"))
	request := value.ObjectOf(
		"url", address(cmp.Or(base, serviceAddress), currentModel(inputs.Text("model"), replacement), streaming),
		"method", "POST",
		"headers", value.ObjectOf("Content-Type", jsonText, "x-goog-api-key", strings.TrimSpace(key)),
		"body", body,
		"stream", streaming,
	)
	return askWithRetries(ctx, call, request, retries(inputs))
}

// currentModel returns the model to ask in place of none, or of a retired one.
func currentModel(named, replacement string) string {
	const resourcePrefix = "models/" // Google's lists of models write the names so.
	named, replacement = strings.TrimPrefix(named, resourcePrefix), strings.TrimPrefix(replacement, resourcePrefix)
	version, family, _ := strings.Cut(strings.TrimPrefix(named, "gemini-"), "-")
	old := slices.Contains([]string{"1.0", "1.5", "2.0"}, version)
	switch {
	case named == "", old && strings.HasPrefix(family, "flash"):
		return cmp.Or(replacement, flashModel)
	case named == "gemini-pro", named == "gemini-pro-vision", named == "gemini-ultra", old && strings.HasPrefix(family, "pro"):
		return cmp.Or(replacement, proModel)
	}
	return named
}

const modelsPath = "/v1beta/models/"

func address(base, model string, streaming bool) string {
	method := "generateContent"
	if streaming {
		method = "streamGenerateContent?alt=sse"
	}
	return fmt.Sprintf("%s%s%s:%s", strings.TrimRight(base, "/"), modelsPath, url.PathEscape(model), method)
}
