package watch

import "time"

func (c *Client) SetMaxDelay(delay time.Duration) { c.maxDelay = delay }
