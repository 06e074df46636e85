full: true
packages: [locales]
defaults:
  observe: locale -a; grep -e '^[a-z]' -e nb_NO -e de_DE /etc/locale.gen
  cleanup: sed -i 's/^[a-z]/# &/' /etc/locale.gen; locale-gen
cases:
  builds a locale:
    differs: &foreseen
      reason: In check mode, locale_gen reports the change that a real run would make.
      baton: { check.status: changed }
    task: { community.general.locale_gen: { name: nb_NO.UTF-8 } }
  builds several with other character sets:
    differs: *foreseen
    task: { locale_gen: { name: [de_DE, de_DE@euro] } }
  removes a locale:
    differs: *foreseen
    setup: sed -i 's/^# \(nb_NO ISO\)/\1/' /etc/locale.gen; locale-gen
    task: { locale_gen: { name: nb_NO, state: absent } }
  finds the built-in locale:
    task: { locale_gen: { name: C.UTF-8 } }
    runs: [first]
  fails on an unknown locale:
    task: { locale_gen: { name: xx_XX.UTF-8 } }
    runs: [first]
