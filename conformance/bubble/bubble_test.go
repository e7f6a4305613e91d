package bubble

import "testing"

func TestWithTheOldestGoRedis(t *testing.T) { Run(t) }
