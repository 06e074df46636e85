fixture: ./web-server.ts
files:
  files/body.txt: "from a file\n"
defaults:
  runs: [first]
cases:
  uri registers the response:
    task: { uri: { url: "{{ web }}/tool", return_content: true } }
    runs: [check, first]
    show: "{{ result.msg if result is not skipped else '' }}"
    ignore: [fields.ansible_facts]
  uri reads JSON without return_content:
    task: { uri: { url: "{{ web }}/echo?a=b%20c", headers: { X-Key: 1 } } }
  uri sends bodies:
    setup: printf 'on the host' >f
    task:
      {
        uri: "{{ {'url': web ~ '/echo', 'method': 'POST'} | combine(item) }}",
        loop:
          [
            {},
            { body: "a\n'b'" },
            { body: { b: [1, é], a: null }, body_format: json },
            { body: '{"a":1}', body_format: json, method: PUT },
            { body: { a: "x y&", b: [1, 2] }, body_format: form-urlencoded },
            { body: [[a, 1], [a, 2]], body_format: form-urlencoded, method: patch },
            { body: x, body_format: json, headers: { content-type: text/x } },
            { src: body.txt },
            { src: /case/f, remote_src: true },
            { method: DELETE },
            { method: GET, body: x },
            { method: GET, body_format: json },
            { method: GET, force: true },
          ],
      }
    fields: []
    show: "{{ result.results | map(attribute='json') }}"
    differs: { reason: A GET with no body sends none., baton: { shown.11.body: "" } }
  uri sends a multipart form:
    task:
      {
        uri:
          {
            url: "{{ web }}/echo",
            method: POST,
            body_format: form-multipart,
            body: { a: one, b: { content: two, filename: b.txt, mime_type: text/x } },
          },
      }
    fields: []
    show: "{{ [result.json['content-type'].split(';')[0], result.json.body | regex_findall('name=\"[^\"]*\"|text/\\w+|one|two') | sort] }}"
  uri asks for the head alone:
    task: { uri: { url: "{{ web }}/tool", method: HEAD, return_content: true } }
  uri fails on another status:
    task: { uri: { url: "{{ web }}/status/404" } }
    show: "{{ [result.status, result.json, result.msg, result.content | default('none')] }}"
  uri accepts the statuses that it is given:
    task: { uri: { url: "{{ web }}/status/503", status_code: "200,503", return_content: true } }
  uri gets no answer:
    task: { uri: { url: "http://127.0.0.1:23/", return_content: true } }
    show: "{{ [result.status, result.content, result.redirected, result.url] }}"
  uri follows redirects as it is told:
    task:
      uri:
        {
          url: "{{ web }}/redirect/{{ item[0] }}?to=/echo",
          method: "{{ item[1] }}",
          follow_redirects: "{{ item[2] }}",
          body: "{{ 'x' if item[1] != 'GET' else omit }}",
          status_code: [200, 301, 302, 307],
        }
      loop:
        [
          [302, GET, safe],
          [302, POST, safe],
          [302, GET, none],
          [302, POST, all],
          [307, POST, all],
          [301, PUT, all],
          [303, PUT, all],
          [302, POST, urllib2],
        ]
    fields: []
    show: "{% for r in result.results %}{{ r.status }} {{ r.redirected }} {{ r.url }} {{ r.location | default('') }} {{ r.json | default({}) | to_json }}\n{% endfor %}"
  uri keeps a header from a redirect:
    task: { uri: { url: "{{ web }}/redirect/302?to=/echo", headers: { X-Key: a }, unredirected_headers: [x-key] } }
    fields: [json]
  uri logs in when it is asked:
    task: { uri: { url: "{{ web }}/{{ item }}", user: me, password: 'p"a\ss' }, loop: [private, echo] }
    fields: []
    show: "{{ result.results | map(attribute='json') }}"
  uri logs in at once:
    task: { uri: { url: "{{ web }}/echo", url_username: me, url_password: secret, force_basic_auth: true } }
    fields: [json]
  uri unpacks and decodes:
    task: { uri: { url: "{{ web }}/{{ item }}", return_content: true }, loop: [zipped, latin] }
    fields: []
    show: "{{ result.results | map(attribute='content') }}"
  uri saves to a file:
    task: { uri: { url: "{{ web }}/tool", dest: /case, mode: "0600" } }
    runs: [first, second]
    fields: [path, mode, status]
    differs: { reason: A file that is the same is no change., baton: { second.status: ok } }
  uri heeds creates:
    setup: touch f
    task: { uri: { url: "{{ web }}/status/500", creates: /case/f } }
    fields: [status]

  get_url downloads:
    task: { get_url: { url: "{{ web }}/tool", dest: /case/f, mode: "0755", owner: ops } }
    runs: [check, first, second]
    fields: [dest, url, status_code, checksum_src, checksum_dest, mode, owner, size, state]
    ignore: [check.fields, second.fields.checksum_*, second.fields.status_code]
  get_url replaces by force, with a backup:
    setup: echo old >f; chmod 600 f
    task: { get_url: { url: "{{ web }}/tool", dest: /case/f, force: true, backup: true } }
    runs: [first, second]
    fields: [checksum_src, checksum_dest, backup_file, status_code]
    mask: ['\.\d+\.\d{4}-[-\d@:]+~']
  get_url keeps a file that exists:
    setup: echo old >f
    task: { get_url: { url: "{{ web }}/tool", dest: /case/f } }
    fields: []
    ignore: [files]
    differs: { reason: A file that exists is kept unless force is set or its checksum differs., baton: { status: ok } }
  get_url names a file in a folder:
    task:
      { get_url: { url: "{{ web }}/{{ item }}", dest: /case }, loop: [tool, named, "redirect/302?to=/moved.txt", ""] }
    runs: [first, second]
    fields: []
    show: "{{ result.results | map(attribute='dest') }}"
  get_url looks a checksum up:
    setup: echo old >f
    task: { get_url: { url: "{{ web }}/tool", dest: /case/f, checksum: "md5:{{ web }}/sums" } }
    runs: [check, first, second]
    fields: []
  get_url refuses a wrong checksum:
    task: { get_url: { url: "{{ web }}/tool", dest: /case/f, checksum: "md5:{{ '0' * 32 }}" } }
  get_url fails on an error status:
    task: { get_url: { url: "{{ web }}/status/404", dest: /case/f } }
    show: "{{ result.status_code }}"
  get_url fails where the folder is missing:
    task: { get_url: { url: "{{ web }}/tool", dest: /case/d/f } }
  get_url sends credentials and headers:
    task:
      {
        get_url:
          {
            url: "{{ web }}/private",
            dest: /case/f,
            username: me,
            password: secret,
            headers: { X-Key: a },
            tmp_dest: /tmp,
          },
      }
    fields: []
  get_url unpacks:
    task: { get_url: { url: "{{ web }}/zipped", dest: /case/f } }
    fields: []
  get_url reads a file URL:
    setup: echo a >a
    task: { get_url: { url: "file:///case/a", dest: /case/f } }
    fields: [dest]
