; The Windows installer. installer.py defines VERSION, BUNDLE, OUTPUT and KILOBYTES.
; It writes only to the user's own folders and registry, so it needs no administrator.

; The NSIS for Windows has only a 32-bit launcher, and Wine here runs only a 64-bit one.
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
SetCompressor /SOLID lzma
SetCompressorDictSize 32

!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\fairdesk"
!define SUFFIX "Software\Classes\.fairdesk"
!define KIND "Software\Classes\fairdesk.project"

Name "fairdesk"
BrandingText "fairdesk ${VERSION}"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\fairdesk"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!define MUI_ICON "${BUNDLE}\fairdesk.ico"
!define MUI_UNICON "${BUNDLE}\fairdesk.ico"
!define MUI_WELCOMEPAGE_TEXT "fairdesk finds discrimination in a table of decisions about people. \
It works offline, so your data stays on this computer.$\n$\nThis installs version ${VERSION} for you \
alone, and needs no administrator. It replaces any other version, and keeps your projects."
!define MUI_FINISHPAGE_TEXT "fairdesk is in the Start menu."
!define MUI_FINISHPAGE_RUN "$INSTDIR\fairdesk.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes fairdesk. Your projects and reports are kept."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program's file cannot be opened for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "fairdesk is running. Save your work and close it, \
then choose Retry." /SD IDCANCEL IDCANCEL`
      Abort "Nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

; By name, since the folder may also hold projects.
!macro RemoveProgram
  !insertmacro WaitUntilClosed fairdesk.exe
  !insertmacro WaitUntilClosed fairdesk-cli.exe
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\licences"
  Delete "$INSTDIR\fairdesk.exe"
  Delete "$INSTDIR\fairdesk-cli.exe"
  Delete "$INSTDIR\fairdesk.ico"
  Delete "$INSTDIR\uninstall.exe"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "fairdesk needs 64-bit Windows 10 or 11." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  ; A library left from another version could be loaded in place of this one's.
  ${If} ${FileExists} "$INSTDIR\fairdesk.exe"
    !insertmacro RemoveProgram
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  ; The folder in which the program starts, and so first offers to save.
  StrCpy $OUTDIR "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\fairdesk.lnk" "$INSTDIR\fairdesk.exe"

  WriteRegStr HKCU "${SUFFIX}" "" "fairdesk.project"
  WriteRegStr HKCU "${KIND}" "" "fairdesk project"
  WriteRegStr HKCU "${KIND}\DefaultIcon" "" "$INSTDIR\fairdesk.ico"
  WriteRegStr HKCU "${KIND}\shell\open\command" "" '"$INSTDIR\fairdesk.exe" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${LISTING}" DisplayName "fairdesk"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\fairdesk.ico"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\fairdesk.lnk"
  DeleteRegKey HKCU "${SUFFIX}"
  DeleteRegKey HKCU "${KIND}"
  !insertmacro AnnounceFileTypes
  ; The settings, which name recent files. Recovery copies are unsaved work, and stay.
  DeleteRegKey HKCU "Software\fairdesk"
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
