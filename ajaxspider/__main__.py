from ajaxspider.cli import main

main()
