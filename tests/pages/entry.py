"""The app as a plain script, which is what AppTest runs."""

from shortlist.app import main

main()
