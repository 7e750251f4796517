package component

import "context"

// Order lets a Host keep what it does for a request in the order of a run of one item at a time.
type Order interface {
	// AwaitTurn waits until the items before the request's own have ended.
	AwaitTurn(ctx context.Context) error
	// InOrder calls effect now, or once those items have ended.
	InOrder(effect func())
}

type orderKey struct{}

// WithOrder returns the context for a call of Host.Fetch.
func WithOrder(ctx context.Context, order Order) context.Context {
	return context.WithValue(ctx, orderKey{}, order)
}

// OrderOf returns the order of the request that ctx was made for. Outside a run nothing has to wait.
func OrderOf(ctx context.Context) Order {
	if order, ok := ctx.Value(orderKey{}).(Order); ok {
		return order
	}
	return immediate{}
}

type immediate struct{}

func (immediate) AwaitTurn(context.Context) error { return nil }
func (immediate) InOrder(effect func())           { effect() }
