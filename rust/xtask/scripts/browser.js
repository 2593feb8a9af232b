// The page's side of browser.py, which defines START and the two host functions. Tests call `host`.
const USER_FOLDER = '/userfs';

const answerOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function storedFiles() {
  const database = await answerOf(indexedDB.open(USER_FOLDER));
  const store = database.transaction('FILE_DATA').objectStore('FILE_DATA');
  const [paths, records] = await Promise.all([store.getAllKeys(), store.getAll()].map(answerOf));
  const files = paths.map((path, at) => [path, records[at].contents]).filter(([, bytes]) => bytes);
  return Object.fromEntries(files.map(([path, bytes]) => [path, new Uint8Array(bytes).toBase64()]));
}

function pathsIn(FS, folder) {
  const paths = FS.readdir(folder).filter((name) => !/^\.\.?$/.test(name)).map((name) => `${folder}/${name}`);
  return paths.flatMap((path) => (FS.isDir(FS.stat(path).mode) ? pathsIn(FS, path) : [path]));
}

window.host = {
  // Once this is set, the game gets no further frame.
  isLeaving: false,

  makeEngine(config) {
    const args = JSON.parse(sessionStorageOrNothing().args ?? 'null') ?? START.args;
    if (args.includes('--headless')) {
      // Godot takes any display server for its web one, and uses it when the canvas changes its size.
      Object.assign(document.querySelector('canvas'), { width: 0, height: 0 });
      config.canvasResizePolicy = 0;
      // Without threads, the dummy driver never mixes. The default one throws if the game quits at once.
      args.splice(args.indexOf('--headless') + 1, 0, '--audio-driver', 'ScriptProcessor');
      drawAtOnce();
    }
    const onExit = (code) => this.onExit(code);
    const engine = new Engine({ ...config, args, onExit });
    for (const [path, text] of Object.entries(START.files ?? {})) {
      engine.preloadFile(Uint8Array.fromBase64(text).buffer, path);
    }
    return engine;
  },

  async onExit(code) {
    hostWish({ exit_code: code, ...(START.files && { files: await storedFiles() }) });
  },

  reloadAtExit(args) {
    this.onExit = () => this.reload(args);
  },

  // Both leave without quitting the game, as a player does.
  reload(args) {
    this.isLeaving = true;
    sessionStorage.args = JSON.stringify(args);
    location.reload();
  },

  reopen(args, forbidsData) {
    this.isLeaving = true;
    hostWish({ arguments: args, forbids_data: forbidsData });
  },

  async setQuota(bytes) {
    this.quota = null;
    await hostSetQuota(bytes);
    this.quota = bytes;
  },

  // Runs a second game in another browser and waits for it. The two hand over user:// as a whole.
  runChild(FS, args) {
    const paths = pathsIn(FS, USER_FOLDER);
    const files = Object.fromEntries(paths.map((path) => [path, FS.readFile(path).toBase64()]));
    const request = new XMLHttpRequest();
    request.open('POST', '/', false);
    request.send(JSON.stringify({ args, files }));
    const { files: changed, ...result } = JSON.parse(request.responseText);
    paths.forEach((path) => FS.unlink(path));
    for (const [path, text] of Object.entries(changed)) {
      FS.mkdirTree(path.slice(0, path.lastIndexOf('/')));
      FS.writeFile(path, Uint8Array.fromBase64(text));
    }
    return JSON.stringify(result);
  },
};

// Godot handles neither that its service worker is forbidden, nor that it quits before its worklet
// for sounds has loaded.
addEventListener('unhandledrejection', (event) => {
  if (/ServiceWorkerRegistration|worklet's module/.test(event.reason?.message)) event.preventDefault();
});

// A browser that forbids site data throws at the mere name.
function sessionStorageOrNothing() {
  try {
    return sessionStorage;
  } catch {
    return {};
  }
}

// As on the desktop, a frame without a window does not wait for the display.
function drawAtOnce() {
  const [channel, waiting] = [new MessageChannel(), []];
  channel.port1.onmessage = () => host.isLeaving || waiting.shift()(performance.now());
  window.requestAnimationFrame = (callback) => {
    waiting.push(callback);
    channel.port2.postMessage(null);
  };
}
