// A page that asks for a permission is refused at once, as by a reader who clicks "Block". Many load their text only then.

import { wrap } from "./natives.js";

const notAllowed = () => Promise.reject(new DOMException("Permission denied", "NotAllowedError"));

for (const method of ["getCurrentPosition", "watchPosition"]) {
  wrap(window.Geolocation?.prototype, method, (_original, _self, [, failed]) => {
    const error = {
      code: 1,
      message: "User denied Geolocation",
      PERMISSION_DENIED: 1,
      POSITION_UNAVAILABLE: 2,
      TIMEOUT: 3,
    };
    return window.setTimeout(() => failed?.(error));
  });
}
wrap(window.Notification, "requestPermission", async (_original, _self, [answered]) => {
  await null;
  answered?.("denied");
  return "denied";
});
for (const method of ["getUserMedia", "getDisplayMedia"]) wrap(window.MediaDevices?.prototype, method, notAllowed);
for (const method of ["read", "readText"]) wrap(window.Clipboard?.prototype, method, notAllowed);
wrap(window.StorageManager?.prototype, "persist", async () => false);
