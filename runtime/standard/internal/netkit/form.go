package netkit

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"strings"

	"golang.org/x/net/http/httpguts"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// setForm makes the members of an object the request's body, as a browser sends a form.
func setForm(ctx context.Context, call component.Call, request *component.Request, fields *value.Object) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	escapeName := strings.NewReplacer("\n", "%0A", "\r", "%0D", `"`, "%22")
	for name, field := range fields.All() {
		content, fileType, err := formContent(ctx, call, field)
		if err != nil {
			return fmt.Errorf("the form's field %q: %w", name, err)
		}
		disposition := `form-data; name="` + escapeName.Replace(name) + `"`
		header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
		if fileType != "" {
			header = textproto.MIMEHeader{"Content-Disposition": {disposition + `; filename="blob"`}, "Content-Type": {fileType}}
		}
		part, err := form.CreatePart(header)
		if err == nil {
			_, err = part.Write(content)
		}
		if err != nil {
			return err
		}
	}
	err := form.Close()
	request.Body = body.Bytes()
	request.Header.Set("Content-Type", form.FormDataContentType())
	return err
}

// formContent returns a field's bytes and, if it is a file, their type.
func formContent(ctx context.Context, call component.Call, field value.Value) (content []byte, fileType string, err error) {
	object, _ := field.(*value.Object)
	inline, stored := object.Object("inlineData"), object.Object("storedData")
	switch handle := stored.Text("handle"); {
	case object.Text("kind") != "data", inline == nil && stored == nil:
		inflated, err := call.Store().Inflate(field)
		return encode(inflated), "", err
	case inline != nil:
		content, err = component.DecodeInline(inline.Text("data"))
	case strings.HasPrefix(handle, "https://"):
		content, err = download(ctx, call, handle)
	default:
		content, err = call.Store().Data(handle)
	}
	fileType = cmp.Or(inline, stored).Text("mimeType")
	if fileType == "" || !httpguts.ValidHeaderFieldValue(fileType) {
		fileType = "application/octet-stream"
	}
	return content, fileType, err
}

func download(ctx context.Context, call component.Call, address string) ([]byte, error) {
	reply, err := send(ctx, call, &component.Request{Method: http.MethodGet}, address)
	if err != nil {
		return nil, err
	}
	if reply.Status/100 != 2 {
		return nil, reply.failure()
	}
	return reply.Body, nil
}
