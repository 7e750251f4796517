package host

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	// acceptedEncodings are those that decompress knows.
	acceptedEncodings = "gzip, deflate"
	// maxEncodings bounds the work that one reply can cause.
	maxEncodings = 5
)

// decompress undoes the encodings that the Content-Encoding headers list, last first.
func decompress(body []byte, headers []string, limit int) ([]byte, error) {
	encodings := strings.Split(strings.ToLower(strings.Join(headers, ",")), ",")
	if len(encodings) > maxEncodings {
		return nil, fmt.Errorf("the reply has more encodings than the limit of %d", maxEncodings)
	}
	for _, encoding := range slices.Backward(encodings) {
		if len(body) == 0 {
			break
		}
		var err error
		encoding = strings.TrimSpace(encoding)
		body, err = undo(encoding, body, limit)
		switch _, isTooLarge := errors.AsType[tooLarge](err); {
		case isTooLarge:
			return nil, err
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, fmt.Errorf("cannot decompress the reply: its %s data is cut short", encoding)
		case err != nil:
			return nil, fmt.Errorf("cannot decompress the reply: %w", err)
		}
	}
	return body, nil
}

func undo(encoding string, body []byte, limit int) (_ []byte, err error) {
	var reader io.Reader
	switch encoding {
	case "gzip", "x-gzip":
		reader, err = gzip.NewReader(bytes.NewReader(body))
	case "deflate":
		// Some servers leave out the zlib wrapper, and browsers accept that.
		if reader, err = zlib.NewReader(bytes.NewReader(body)); errors.Is(err, zlib.ErrHeader) {
			reader, err = flate.NewReader(bytes.NewReader(body)), nil
		}
	case "br", "zstd", "compress", "x-compress":
		err = fmt.Errorf("it is encoded as %s, which was not asked for", encoding)
	default:
		return body, nil // As in a browser: servers put "identity", "none" and even charsets here.
	}
	if err != nil {
		return nil, err
	}
	return readAtMost(reader, limit)
}
