import { useState } from "preact/hooks";

/** For disabling buttons while one of them is being answered, so that a double tap counts once. */
export function useOneAtATime(act) {
  const [isBusy, setIsBusy] = useState(false);
  async function once(request) {
    setIsBusy(true);
    await act(request);
    setIsBusy(false);
  }
  return [isBusy, once];
}
