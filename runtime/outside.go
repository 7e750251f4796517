package runtime

import (
	"context"
	"errors"

	"bgltools/runtime/component"
)

var errNoHost = errors.New("this run has no access to the network or to secrets")

// Fetch implements component.Call.
func (c *call) Fetch(ctx context.Context, request *component.Request) (*component.Response, error) {
	if c.run.Host == nil {
		return nil, errNoHost
	}
	if c.run.OnWait != nil {
		defer c.reportWait("a reply from " + request.URL.Host)()
	}
	if err := c.awaitSending(ctx, request); err != nil {
		return nil, err
	}
	sent := Exchange{Request: request}
	c.run.unlocked(func() { sent.Response, sent.Err = c.run.Host.Fetch(component.WithOrder(ctx, hostOrder{c}), request) })
	if c.hooked != nil {
		c.hooked.Exchanges = append(c.hooked.Exchanges, sent)
	}
	return sent.Response, c.hostError(ctx, sent.Err)
}

// reportWait tells OnWait of a wait, and returns the function that tells it of the end.
func (c *call) reportWait(what string) func() {
	tell := func(what string) { c.report(c.place(), func(at Place) { c.run.OnWait(at, what) }) }
	tell(what)
	return func() { tell("") }
}

// Secret implements component.Call.
func (c *call) Secret(ctx context.Context, name string) (string, error) {
	if c.run.Host == nil {
		return "", errNoHost
	}
	// The first read may ask the user, and decides which remote boards the run can load.
	if secret, read := c.run.secrets[name]; read {
		return secret, nil
	}
	if err := c.AwaitTurn(ctx); err != nil {
		return "", err
	}
	secret, err := c.run.Host.Secret(ctx, name)
	if err == nil {
		c.run.secrets[name] = secret
	}
	return secret, c.hostError(ctx, err)
}

// hostError ends the run at once on a fatal error, so that no component can swallow it.
func (c *call) hostError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	err = c.run.advised(err)
	if _, fatal := errors.AsType[*component.Fatal](err); fatal && ctx.Err() == nil {
		_ = c.finish(Failed, err.Error())
	}
	return err
}

// RejectSecret implements component.Call.
func (c *call) RejectSecret(name string) {
	if c.run.Host != nil {
		c.run.Host.RejectSecret(name)
	}
}
