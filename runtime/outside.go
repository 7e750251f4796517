package runtime

import (
	"context"
	"errors"
	"net/http"

	"bgltools/runtime/component"
)

var errNoHost = errors.New("this run has no access to the network or to secrets")

// Fetch implements component.Call.
func (f *frame) Fetch(ctx context.Context, request *component.Request) (*component.Response, error) {
	if f.run.Host == nil {
		return nil, errNoHost
	}
	if f.run.OnWait != nil {
		defer f.reportWait("a reply from " + request.URL.Host)()
	}
	if overlaps := request.Method == http.MethodGet || request.Repeatable || f.run.OverlapAll; !overlaps {
		if err := f.AwaitTurn(ctx); err != nil {
			return nil, err
		}
	}
	sent := Exchange{Request: request}
	f.run.unlocked(func() { sent.Response, sent.Err = f.run.Host.Fetch(component.WithOrder(ctx, hostOrder{f}), request) })
	if f.hooked != nil {
		f.hooked.Exchanges = append(f.hooked.Exchanges, sent)
	}
	return sent.Response, f.hostError(ctx, sent.Err)
}

// reportWait tells OnWait of a wait, and returns the function that tells it of the end.
func (f *frame) reportWait(what string) func() {
	tell := func(what string) { f.report(f.place(), func(at Place) { f.run.OnWait(at, what) }) }
	tell(what)
	return func() { tell("") }
}

// hostOrder is the component.Order of a request, during which the frame has given up the baton.
type hostOrder struct{ *frame }

func (o hostOrder) AwaitTurn(ctx context.Context) error {
	o.run.baton.Lock()
	defer o.run.baton.Unlock()
	return o.frame.AwaitTurn(ctx)
}

func (o hostOrder) InOrder(effect func()) {
	o.run.baton.Lock()
	defer o.run.baton.Unlock()
	o.inOrder(effect)
}

// Secret implements component.Call.
func (f *frame) Secret(ctx context.Context, name string) (string, error) {
	if f.run.Host == nil {
		return "", errNoHost
	}
	// The first read may ask the user, and decides which remote boards the run can load.
	if secret, read := f.run.secrets[name]; read {
		return secret, nil
	}
	if err := f.AwaitTurn(ctx); err != nil {
		return "", err
	}
	secret, err := f.run.Host.Secret(ctx, name)
	if err == nil {
		f.run.secrets[name] = secret
	}
	return secret, f.hostError(ctx, err)
}

// hostError ends the run at once on a fatal error, so that no component can swallow it.
func (f *frame) hostError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	err = f.run.advised(err)
	if _, fatal := errors.AsType[*component.Fatal](err); fatal && ctx.Err() == nil {
		_ = f.finish(Failed, err.Error())
	}
	return err
}

// RejectSecret implements component.Call.
func (f *frame) RejectSecret(name string) {
	if f.run.Host != nil {
		f.run.Host.RejectSecret(name)
	}
}
