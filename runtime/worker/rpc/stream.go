package rpc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
)

// maxMessage is the size of the largest message that is read, in bytes.
const maxMessage = 256 << 20

// ErrTooLarge ends a connection. Skipping the message would be worse: were it
// an edit, every later answer would be about a text that the editor does not have.
var ErrTooLarge = errors.New("a protocol message is larger than the limit of 256 MB")

// stream frames messages as LSP does. Unlike the library's own, it limits
// their size, outlives one that is not JSON, and keeps no buffer as large as
// the largest message so far.
type stream struct {
	in *bufio.Reader
	// broken is told why no more can be read or written.
	broken func(error)

	writing sync.Mutex
	out     io.Writer
}

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := s.readBody()
		if err != nil {
			s.broken(err)
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(body)
		if err == nil {
			return message, int64(len(body)), nil
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, err)); err != nil {
			return nil, 0, err
		}
	}
}

func (s *stream) readBody() ([]byte, error) {
	size, err := s.readHeader()
	if err != nil {
		return nil, err
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return nil, fmt.Errorf("reading a message: %w", err)
	}
	return body, nil
}

func (s *stream) readHeader() (int64, error) {
	for size := int64(-1); ; {
		line, err := s.in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
		field := strings.TrimSpace(string(line))
		name, text, isField := strings.Cut(field, ":")
		switch {
		case field == "" && size >= 0:
			return size, nil
		case err != nil || !isField:
			return 0, fmt.Errorf("the input is not LSP: expected a Content-Length header, found %.40q", field)
		case strings.EqualFold(name, "Content-Length"):
			size, err = strconv.ParseInt(strings.TrimSpace(text), 10, 64)
			if size > maxMessage {
				return 0, ErrTooLarge
			}
			if err != nil || size < 0 {
				return 0, fmt.Errorf("the input is not LSP: %.40q gives no size", field)
			}
		}
	}
}

func (s *stream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	body := jsonrpc2.AppendMessage(nil, message)
	s.writing.Lock()
	defer s.writing.Unlock()
	written, err := s.out.Write(append(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n", len(body)), body...))
	if err != nil {
		s.broken(fmt.Errorf("writing a message: %w", err))
	}
	return int64(written), err
}

// Close does nothing: the pipes belong to whoever made the peer.
func (*stream) Close() error { return nil }
